// Adds up the threads' sums along K, in two short stages: `run` terms at a time, and then the `runs` results.
// The sums pass through the start of `staged`, in batches if there are many, and the runs gather after them.

const runs = (depthLanes + run - 1) / run;
const runsOfSum = columnLanes * runs;
const mostInBatch = min(min(run, 8), (memory / 16 - ownSums * runsOfSum) / workgroupSize);
const sumBatches = (ownSums + mostInBatch - 1) / mostInBatch;
const sumsInBatch = (ownSums + sumBatches - 1) / sumBatches;
const firstRun = sumsInBatch * workgroupSize;
const reduceSize = firstRun + ownSums * runsOfSum;

fn addRun(i: u32) -> vec4f {
  let inRuns = i % (runs * near);
  let first = i / (runs * near) % (sumsInBatch * columnLanes / near) * depthLanes * near + inRuns;
  var total = staged[first];
  @unroll for (var term = u32(runs); term < depthLanes; term += runs) {
    if (term + runs <= depthLanes || inRuns < (depthLanes - term) * near) { total += staged[first + term * near]; }
  }
  return total;
}

fn gatherRuns(sums: array<vec4f, ownSums>, lane: u32) {
  @unroll for (var first = 0u; first < ownSums; first += sumsInBatch) {
    const count = min(sumsInBatch, ownSums - first);
    @unroll for (var i = 0u; i < count; i++) { staged[i * workgroupSize + lane] = sums[first + i]; }
    workgroupBarrier();
    @unroll for (var i = 0u; i < count * runsOfSum; i += workgroupSize) {
      if (i + lane < count * runsOfSum) { staged[firstRun + first * runsOfSum + i + lane] = addRun(i + lane); }
    }
    workgroupBarrier();
  }
}

// The total of one of the sums that the threads of a column lane have, where i is sum * columnLanes + columnLane.
fn totalOf(i: u32) -> vec4f {
  let first = firstRun + i / near % (ownSums * columnLanes / near) * runs * near + i % near;
  var total = staged[first];
  @unroll for (var r = 1u; r < runs; r++) { total += staged[first + r * near]; }
  return total;
}

// Every thread calls this with its sums, as [row][quad of columns], once `staged` is free.
fn storeTotals(sums: array<vec4f, ownSums>, lane: u32, share: Share) {
  gatherRuns(sums, lane);
  @unroll for (var first = 0u; first < ownSums * columnLanes; first += workgroupSize) {
    let i = first + lane;
    if (i < ownSums * columnLanes) {
      store(share, i / (columnLanes * quads), (i % columnLanes * quads + i / columnLanes % quads) * 4, totalOf(i));
    }
  }
}
