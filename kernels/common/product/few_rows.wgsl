// For few rows, where there are too few outputs to fill the GPU. A workgroup's threads divide K
// among them, besides some columns. In each turn a thread decodes a strip of weights straight
// into registers and uses it for all tileM rows, while the next turn's loads are in flight. With
// more rows, reading A is the limit, so it is staged. At the end the sums meet in workgroup memory.

{{include "product/share.wgsl"}}
{{include "product/strip.wgsl"}}
{{include "product/reduce.wgsl"}}
{{include "product/pin.wgsl" "Chunks=Strip" "chunkCount=ownChunks"}}
const itemsA = select(0, tileM * tileK / 4, staging > 0);
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
const sideSize = tileM * stepQuads * pitch;

// Tiles of A, as [side][row][four of a thread's steps][depth lane]. At the end, the sums.
var<workgroup> staged: array<vec4f, max(staging * sideSize, reduceSize)>;

alias TileA = array<vec4f, max(loadsA, 1)>;

fn fetchA(lane: u32, m0: u32, k0: u32, ragged: bool) -> TileA {
  var values = TileA();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    if ((i + 1) * workgroupSize <= itemsA || item < itemsA) {
      values[i] = activations(rowWithin(m0 + item / (tileK / 4)), k0 + item % (tileK / 4) * 4, ragged);
    }
  }
  return values;
}

fn stageA(lane: u32, side: u32, values: TileA) {
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    if ((i + 1) * workgroupSize <= itemsA || item < itemsA) {
      staged[side + (item / (tileK / 4) * stepQuads + item % stepQuads) * pitch + item / stepQuads % depthLanes] = values[i];
    }
  }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  let n = share.n0 + columnLaneOf(lane) * ownColumns;
  let depthLane = lane / near % depthLanes;
  prepareWeights(lane, share.batch);
  var k = firstK(share) + depthLane * ownSteps;
  var nextStrip = loadStrip(n, k, raggedK);
  var nextA = fetchA(lane, share.m0, firstK(share), raggedK);
  var sums = Sums();
  @fold if (weightsNeedBarrier && staging == 0) { workgroupBarrier(); }

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % max(staging, 1) * sideSize;
    @fold if (staging > 0) {
      stageA(lane, side, nextA);
      workgroupBarrier();
    }
    let strip = nextStrip;
    let nextK = laterK(share, turn + 1);
    @fold if (turns > 1) {
      nextStrip = loadStrip(n, nextK + depthLane * ownSteps, false);
      nextA = fetchA(lane, share.m0, nextK, false);
      if (alongK && group.z > 0) { staged[0] = bitcast<vec4f>(useChunks(nextStrip, lane)); } // see pin.wgsl
    }
    var partial = beginStrip(sums);
    @unroll for (var s = 0u; s < stepQuads; s++) {
      var a = FourSteps();
      @unroll for (var m = 0u; m < tileM; m++) {
        if (staging > 0) {
          a[m] = staged[side + (m * stepQuads + s) * pitch + depthLane];
        } else {
          a[m] = activations(rowWithin(share.m0 + m), k + 4 * s, raggedK && turn == 0);
        }
      }
      addFourSteps(&partial, a, strip, 4 * s);
    }
    sums = endStrip(sums, partial, strip);
    k = nextK + depthLane * ownSteps;
    @fold if (staging == 1) { workgroupBarrier(); }
  }
  @fold if (staging == 2) { workgroupBarrier(); }
  @unroll for (var i = 0u; i < ownSums; i++) { sums[i] = detached(sums[i], group); }
  storeTotals(sums, lane, share);
}
