// For one row, with weights that lie along K. A workgroup stages the whole row once, and needs no barrier
// from then on until it adds up its sums. Its threads divide K among them, besides some columns, and decode
// their weights straight into registers while the next turn's are in flight. A chunk's scale is applied to its sum.

{{include "product/share.wgsl"}}
{{include "product/reduce.wgsl"}}
const ownColumns = 4 * quads;
const chunkQuads = chunkSize / 4;
const rowQuads = turns * tileK / 4;
const loadsA = (rowQuads + workgroupSize - 1) / workgroupSize;

// The row, as [four values of a chunk][chunk]. At the end, the sums.
var<workgroup> staged: array<vec4f, max(chunkQuads * pitch, reduceSize)>;

// A thread's part i of the row is the four values from 4 * (lane + i * workgroupSize) on.
alias RowParts = array<vec4f, loadsA>;
alias Strip = array<Chunk, ownColumns>;

fn loadStrip(n: u32, k: u32, ragged: bool) -> Strip {
  var strip = Strip();
  @unroll for (var c = 0u; c < ownColumns; c++) { strip[c] = loadChunk(n, c, k, ragged); }
  return strip;
}

fn chunkSums(strip: Strip, chunk: u32) -> array<vec4f, quads> {
  var sums = array<vec4f, quads>();
  @unroll for (var s = 0u; s < chunkQuads; s++) {
    let a = staged[s * pitch + chunk];
    @unroll for (var j = 0u; j < 4; j++) {
      @unroll for (var c = 0u; c < ownColumns; c++) {
        sums[c / 4][c % 4] = fma(a[j], unscaled(strip[c], c, 4 * s + j), sums[c / 4][c % 4]);
      }
    }
  }
  return sums;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  let n = share.n0 + (lane / (near * depthLanes) * near + lane % near) * ownColumns;
  let depthLane = lane / near % depthLanes;
  prepareWeights(lane, share.batch);
  var row = RowParts();
  @unroll for (var i = 0u; i < loadsA; i++) {
    row[i] = activations(0, 4 * (lane + i * workgroupSize), 4 * (i + 1) * workgroupSize > K);
  }
  var chunk = firstK(share) / chunkSize + depthLane;
  var next = loadStrip(n, chunk * chunkSize, raggedK);
  @fold if (transformsRow) { row = transformRow(row, lane, groupIndex(group) == 0); }
  @unroll for (var i = 0u; i < loadsA; i++) {
    let quad = lane + i * workgroupSize;
    if ((i + 1) * workgroupSize <= rowQuads || quad < rowQuads) { staged[quad % chunkQuads * pitch + quad / chunkQuads] = row[i]; }
  }
  workgroupBarrier();

  var sums = array<vec4f, quads>();
  for (var turn = 0u; turn < turns; turn++) {
    let strip = next;
    let current = chunk;
    if (turn + 1 < turns) {
      chunk = laterK(share, turn + 1) / chunkSize + depthLane;
      next = loadStrip(n, chunk * chunkSize, false);
    }
    let unscaledSums = chunkSums(strip, min(current, turns * depthLanes - 1));
    @unroll for (var c = 0u; c < ownColumns; c++) { sums[c / 4][c % 4] += unscaledSums[c / 4][c % 4] * scaleOf(strip[c]); }
  }
  workgroupBarrier();
  storeTotals(sums, lane, share);
}
