// For one row, with weights that lie along K. A workgroup stages the whole row once, and needs no barrier
// from then on until it adds up its sums. Its threads divide K among them, besides some columns, and decode
// their weights straight into registers while the next turn's are in flight.

{{include "product/share.wgsl"}}
{{include "product/strip.wgsl"}}
{{include "product/reduce.wgsl"}}
const rowQuads = turns * tileK / 4;
const loadsA = (rowQuads + workgroupSize - 1) / workgroupSize;

// The row, as [four values of a chunk][chunk]. At the end, the sums.
var<workgroup> staged: array<vec4f, max(stepQuads * pitch, reduceSize)>;

// A thread's part i of the row is the four values from 4 * (lane + i * workgroupSize) on.
alias RowParts = array<vec4f, loadsA>;

fn addStrip(sums: Sums, strip: Strip, k: u32) -> Sums {
  let chunk = k / chunkSize % (turns * depthLanes);
  var partial = beginStrip(sums);
  @unroll for (var s = 0u; s < stepQuads; s++) { addFourSteps(&partial, FourSteps(staged[s * pitch + chunk]), strip, 4 * s); }
  return endStrip(sums, partial, strip);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  let n = share.n0 + columnLaneOf(lane) * ownColumns;
  let depthLane = lane / near % depthLanes;
  prepareWeights(lane, share.batch);
  var k = firstK(share) + depthLane * chunkSize;
  var strip = loadStrip(n, k, raggedK);
  var row = RowParts();
  @unroll for (var i = 0u; i < loadsA; i++) {
    row[i] = activations(0, 4 * (lane + i * workgroupSize), 4 * (i + 1) * workgroupSize > K);
  }
  @fold if (transformsRow) { row = transformRow(row, lane, groupIndex(group) == 0); }
  @unroll for (var i = 0u; i < loadsA; i++) {
    let quad = lane + i * workgroupSize;
    if ((i + 1) * workgroupSize <= rowQuads || quad < rowQuads) { staged[quad % stepQuads * pitch + quad / stepQuads] = row[i]; }
  }
  workgroupBarrier();

  var sums = Sums();
  @fold if (turns > 1) {
    for (var turn = 1u; turn < turns; turn++) {
      let nextK = laterK(share, turn) + depthLane * chunkSize;
      let next = loadStrip(n, nextK, false);
      sums = addStrip(sums, strip, k);
      strip = next;
      k = nextK;
    }
  }
  sums = addStrip(sums, strip, k);
  workgroupBarrier();
  storeTotals(sums, lane, share);
}
