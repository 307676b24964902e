// For few rows, where there are too few outputs to fill the GPU. A workgroup's threads divide K
// among them, besides some columns. In each turn a thread loads a strip of weights, ownSteps by
// ownColumns, decodes it straight into registers and uses it for all tileM rows. The next turn's
// loads are in flight meanwhile. At the end the threads' sums meet in workgroup memory.
//
// `near` neighbouring threads take different columns, and the next ones go along K.
// A load costs a turn of the cache for each line that it touches, so they follow the weights' layout.

{{include "product/share.wgsl"}}
{{include "product/reduce.wgsl"}}
const ownColumns = 4 * quads;
const ownChunks = ownColumns * ownSteps / chunkSize;
const stepQuads = ownSteps / 4;
const itemsA = select(0, tileM * tileK / 4, staging > 0);
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
const sideSize = tileM * stepQuads * pitch;

// Tiles of A, as [side][row][four of a thread's steps][depth lane]. At the end, the sums.
var<workgroup> staged: array<vec4f, max(staging * sideSize, reduceSize)>;

alias Strip = array<Chunk, ownChunks>;
alias TileA = array<vec4f, max(loadsA, 1)>;
alias Sums = array<vec4f, ownSums>; // [row][quad of columns]

fn loadStrip(n: u32, k: u32, ragged: bool) -> Strip {
  var strip = Strip();
  @unroll for (var i = 0u; i < ownChunks; i++) {
    if (alongK) {
      strip[i] = loadChunk(n, i, k, ragged);
    } else {
      strip[i] = loadChunk(n, i * chunkSize % ownColumns, k + i * chunkSize / ownColumns, ragged);
    }
  }
  return strip;
}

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
  let n = share.n0 + (lane / (near * depthLanes) * near + lane % near) * ownColumns;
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
    let ownK = k;
    @fold if (turns > 1) {
      k = laterK(share, turn + 1) + depthLane * ownSteps;
      nextStrip = loadStrip(n, k, false);
      nextA = fetchA(lane, share.m0, laterK(share, turn + 1), false);
    }

    // With the fewest rows, scaling a turn's sums late is less work than scaling its weights.
    var scales: array<vec4f, quads>;
    @unroll for (var c = 0u; c < ownColumns; c++) { scales[c / 4][c % 4] = scaleOf(strip[select(0, c, alongK)]); }
    var into = sums;
    @fold if (lateScale == 1) { into = Sums(); }
    @unroll for (var s = 0u; s < stepQuads; s++) {
      var a: array<vec4f, tileM>;
      @unroll for (var m = 0u; m < tileM; m++) {
        if (staging > 0) {
          a[m] = staged[side + (m * stepQuads + s) * pitch + depthLane];
        } else {
          a[m] = activations(rowWithin(share.m0 + m), ownK + 4 * s, raggedK && turn == 0);
        }
      }
      var w: array<array<vec4f, quads>, 4>;
      @unroll for (var j = 0u; j < 4; j++) {
        @unroll for (var c = 0u; c < ownColumns; c++) {
          const at = select((4 * s + j) * ownColumns + c, c * ownSteps + 4 * s + j, alongK);
          w[j][c / 4][c % 4] = unscaled(strip[at / chunkSize], c, at % chunkSize) * select(scales[c / 4][c % 4], 1, lateScale == 1);
        }
      }
      @unroll for (var j = 0u; j < 4; j++) {
        @unroll for (var i = 0u; i < ownSums; i++) { into[i] = fma(vec4(a[i / quads][j]), w[j][i % quads], into[i]); }
      }
    }
    @unroll for (var i = 0u; i < ownSums; i++) {
      if (lateScale == 1) { sums[i] = fma(into[i], scales[i % quads], sums[i]); } else { sums[i] = into[i]; }
    }
    @fold if (staging == 1) { workgroupBarrier(); }
  }
  @fold if (staging == 2) { workgroupBarrier(); }
  storeTotals(sums, lane, share);
}
