// Adds up the slices of tiled.wgsl. The sums pass through stagedW, as many of each thread's as fit at a time.

const ownSums = rowsPerThread * quads;
const rounds = 1 + (ownSums - 1) / (buffers * tileK * tileN / 4 / workgroupSize);
const sumsAtOnce = (ownSums + rounds - 1) / rounds;

// Where quad i of stagedW lies.
fn placeInStagedW(i: u32) -> vec3u { return vec3(i / (sliceSteps * tileN / 4), i / (tileN / 4) % sliceSteps, i % (tileN / 4)); }

// Each slice adds up every slices-th sum. All are stored at the end, so that what the stores load is in flight together.
fn storeSlices(sums: ptr<function, Sums>, lane: u32, share: Share) {
  const ownTotals = (ownSums + slices - 1) / slices;
  var totals: array<Numbers, ownTotals>;
  @unroll for (var first = 0u; first < ownSums; first += sumsAtOnce) {
    const end = min(first + sumsAtOnce, ownSums);
    if (first > 0 || buffers == 2) { workgroupBarrier(); }
    @unroll for (var i = 0u; i < end - first; i++) {
      let at = placeInStagedW(i * workgroupSize + lane);
      stagedW[at.x][at.y][at.z] = (*sums)[first + i];
    }
    workgroupBarrier();
    @unroll for (var t = u32(first / slices); t * slices < end; t++) {
      let i = t * slices + lane / owners;
      if (first <= i && i < end) {
        @unroll for (var slice = 0u; slice < slices; slice++) {
          let at = placeInStagedW((i - first) % sumsAtOnce * workgroupSize + slice * owners + lane % owners);
          totals[t] += vector(stagedW[at.x][at.y][at.z]);
        }
      }
    }
  }
  @unroll for (var t = 0u; t < ownTotals; t++) {
    let i = t * slices + lane / owners;
    if (i < ownSums) { storeSum(share, lane % owners, i, totals[t]); }
  }
}
