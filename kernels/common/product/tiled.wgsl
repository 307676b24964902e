// For many rows. A workgroup stages a tile of A and a tile of decoded weights,
// so each weight is decoded once for tileM rows, and each thread keeps a block
// of outputs in registers. The next tile's loads are in flight while this one is
// multiplied. Weights are loaded two turns ahead, since compilers move loads to the turn's end.

{{include "product/share.wgsl"}}
{{include "product/staged_weights.wgsl"}}
const stepQuads = tileK / 4;
const itemsA = tileM * stepQuads;
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
const columnsPerThread = 4 * quads;
// A thread's rows are dealt out in fours, and what is left of them singly.
const rowsInFours = rowsPerThread / 4 * 4;

// Four neighbouring rows or columns at one step along K. It is an array, because
// threads may not write parts of one vector; compilers still read it at once.
alias Quad = array<f32, 4>;
var<workgroup> stagedA: array<array<array<Quad, pitch>, tileK>, buffers>;
var<workgroup> stagedW: array<array<array<Quad, tileN / 4>, tileK>, buffers>;

alias TileA = array<vec4f, loadsA>;
alias Sums = array<array<f32, columnsPerThread>, rowsPerThread>;

fn fetchA(lane: u32, m0: u32, k0: u32, ragged: bool) -> TileA {
  var values = TileA();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    let row = select(min(item / stepQuads, tileM - 1), item / stepQuads, (i + 1) * workgroupSize <= itemsA);
    values[i] = activations(rowWithin(m0 + row), k0 + item % stepQuads * 4, ragged);
  }
  return values;
}

fn stageA(side: u32, item: u32, values: vec4f) {
  if (!hasItem(item, itemsA)) { return; }
  let row = item / stepQuads;
  @unroll for (var j = 0u; j < 4; j++) { stagedA[side % buffers][item % stepQuads * 4 + j][row / 4][row % 4] = values[j]; }
}

fn stageW(side: u32, item: u32, chunk: Chunk) {
  if (!hasItem(item, itemsW)) { return; }
  let line = item / chunksInLine % linesW;
  var w: array<vec4f, chunkSize / 4>;
  @unroll for (var i = 0u; i < chunkSize / 4; i++) { w[i] = fourUnscaled(chunk, 0, 4 * i) * scaleOf(chunk); }
  @unroll for (var j = 0u; j < chunkSize; j++) {
    if (alongK) {
      stagedW[side % buffers][item % chunksInLine * chunkSize + j][line / 4][line % 4] = w[j / 4][j % 4];
    } else {
      stagedW[side % buffers][line][item % chunksInLine * (chunkSize / 4) + j / 4][j % 4] = w[j / 4][j % 4];
    }
  }
}

// Adds the products of step k of the staged tiles.
fn addStep(sums: ptr<function, Sums>, side: u32, k: u32, rowLane: u32, columnLane: u32) {
  var a: array<f32, rowsPerThread>;
  var w: array<f32, columnsPerThread>;
  @unroll for (var m = 0u; m < rowsPerThread; m++) {
    if (m < rowsInFours) {
      a[m] = stagedA[side][k][m / 4 * rowLanes + rowLane][m % 4];
    } else {
      a[m] = stagedA[side][k][(m * rowLanes + rowLane) >> 2][(m * rowLanes + rowLane) & 3];
    }
  }
  @unroll for (var n = 0u; n < columnsPerThread; n++) { w[n] = stagedW[side][k][n / 4 * columnLanes + columnLane][n % 4]; }
  // Going to and fro, each multiply-add shares an operand with the one before, which spares the
  // register file. How much of the order a compiler keeps differs, so the direction is a tunable.
  const inner = select(rowsPerThread, columnsPerThread, byRows == 1);
  @unroll for (var i = 0u; i < rowsPerThread * columnsPerThread; i++) {
    const toAndFro = select(i % inner, inner - 1 - i % inner, i / inner % 2 == 1);
    const m = select(toAndFro, i / inner, byRows == 1);
    const n = select(i / inner, toAndFro, byRows == 1);
    (*sums)[m][n] = fma(a[m], w[n], (*sums)[m][n]);
  }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  // Two neighbouring threads share their columns, which halves the reads of stagedW.
  let columnLane = lane / 2 % columnLanes;
  let rowLane = lane / (2 * columnLanes) * 2 + lane % 2;
  prepareWeights(lane, share.batch);
  var nextA = fetchA(lane, share.m0, firstK(share), raggedK);
  var nextW = fetchW(lane, share.n0, firstK(share), raggedK);
  var laterW = nextW;
  @fold if (turns > 1) { laterW = fetchW(lane, share.n0, laterK(share, 1), false); }
  var sums = Sums();
  @fold if (weightsNeedBarrier) { workgroupBarrier(); }

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers;
    @unroll for (var i = 0u; i < loadsW; i++) { stageW(side, lane + i * workgroupSize, nextW[i]); }
    @unroll for (var i = 0u; i < loadsA; i++) { stageA(side, lane + i * workgroupSize, nextA[i]); }
    workgroupBarrier();
    @fold if (turns > 1) {
      nextA = fetchA(lane, share.m0, laterK(share, turn + 1), false);
      nextW = laterW;
      laterW = fetchW(lane, share.n0, laterK(share, turn + 2), false);
    }
    @unroll for (var k = 0u; k < tileK; k++) { addStep(&sums, side, k, rowLane, columnLane); }
    @fold if (buffers == 1) { workgroupBarrier(); }
  }

  @unroll for (var m = 0u; m < rowsPerThread; m++) {
    let row = select(m * rowLanes + rowLane, (m / 4 * rowLanes + rowLane) * 4 + m % 4, m < rowsInFours);
    @unroll for (var n = 0u; n < columnsPerThread; n += 4) {
      store(share, row, n * columnLanes + columnLane * 4, vec4(sums[m][n], sums[m][n + 1], sums[m][n + 2], sums[m][n + 3]));
    }
  }
}
