// Adds up the slices of tiled.wgsl. The sums pass through stagedW, as many of each thread's as fit at a time.

const ownSums = rowsPerThread * quads;
const rounds = 1 + (ownSums - 1) / (buffers * tileK * tileN / 4 / workgroupSize);
const sumsAtOnce = (ownSums + rounds - 1) / rounds;

// Where quad i of stagedW lies.
fn placeInStagedW(i: u32) -> vec3u { return vec3(i / (sliceSteps * tileN / 4), i / (tileN / 4) % sliceSteps, i % (tileN / 4)); }

fn storeSlices(sums: ptr<function, Sums>, lane: u32, share: Share) {
  @unroll for (var first = 0u; first < ownSums; first += sumsAtOnce) {
    const count = min(sumsAtOnce, ownSums - first);
    if (first > 0 || buffers == 2) { workgroupBarrier(); }
    @unroll for (var i = 0u; i < count; i++) {
      let at = placeInStagedW(i * workgroupSize + lane);
      stagedW[at.x][at.y][at.z] = (*sums)[first + i];
    }
    workgroupBarrier();
    @unroll for (var firstOfPass = 0u; firstOfPass < count; firstOfPass += slices) {
      let i = firstOfPass + lane / owners;
      var total = vec4f();
      @unroll for (var slice = 0u; slice < slices; slice++) {
        let at = placeInStagedW(i % count * workgroupSize + slice * owners + lane % owners);
        total += vector(stagedW[at.x][at.y][at.z]);
      }
      if (i < count) { storeSum(share, lane % owners, first + i, total); }
    }
  }
}
