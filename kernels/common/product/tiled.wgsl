// For many rows. A workgroup stages a tile of A and a tile of decoded weights, so each weight is decoded once for tileM
// rows, and each thread keeps a block of outputs in registers. The next tile's loads are in flight while this one is
// multiplied. Compilers move loads to the turn's end, so they are either pinned, or the weights are loaded two turns ahead.
// A small product has too few outputs to fill the GPU, so its threads also take slices of K, and add up at the end.

{{include "product/share.wgsl"}}
{{include "product/staged_weights.wgsl"}}
{{include "product/pin.wgsl" "Chunks=TileW" "chunkCount=loadsW"}}
const stepQuads = tileK / 4;
const itemsA = tileM * stepQuads;
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
const owners = rowLanes * columnLanes;
const sliceSteps = tileK / slices;
const columnsPerThread = 4 * quads;

// Four neighbouring rows or columns at one step along K. It is an array, because
// threads may not write parts of one vector; compilers still read it at once.
alias Quad = array<Number, 4>;
// A sheet is one slice of one side.
var<workgroup> stagedW: array<array<array<Quad, tileN / 4>, sliceSteps>, buffers * slices>;

fn sheetOf(side: u32, k: u32) -> u32 { return side * slices + k / sliceSteps % slices; }

alias TileA = array<Numbers, loadsA>;
alias StepOfA = array<Number, rowsPerThread>;
alias Sums = array<Quad, rowsPerThread * quads>; // fours of columns, row by row

// Either file declares stagedA, inRow, rowOf, stageItem and addSlice.
{{if .transposesA}}{{include "product/tiled_by_step.wgsl"}}{{else}}{{include "product/tiled_by_row.wgsl"}}{{end}}
// An item of A is four steps of a row.
fn rowOfItem(item: u32) -> u32 { return item / inRow % tileM; }
fn stepOfItem(item: u32) -> u32 { return (item / (inRow * tileM) % (stepQuads / inRow) * inRow + item % inRow) * 4; }

fn fetchA(lane: u32, m0: u32, k0: u32, ragged: bool) -> TileA {
  var values = TileA();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    values[i] = activations(rowWithin(m0 + rowOfItem(item)), k0 + stepOfItem(item), ragged);
  }
  return values;
}

fn stageA(side: u32, item: u32, values: Numbers) {
  if (hasItem(item, itemsA)) { stageItem(side, rowOfItem(item), stepOfItem(item), values); }
}

fn stageW(side: u32, at: ChunkPlace, chunk: Chunk) {
  if (!at.needed) { return; }
  let line = (at.line + at.beside) % (linesW * weightTensors);
  var w: array<Numbers, chunkSize / 4>;
  @unroll for (var i = 0u; i < chunkSize / 4; i++) { w[i] = fourUnscaled(chunk, 0, 4 * i) * scaleOf(chunk); }
  @unroll for (var j = 0u; j < chunkSize; j++) {
    if (alongK) {
      let k = at.chunk % chunksInLine * chunkSize + j;
      stagedW[sheetOf(side, k)][select(k % sliceSteps, k, slices == 1)][line / 4][line % 4] = w[j / 4][j % 4];
    } else {
      stagedW[sheetOf(side, line)][line % sliceSteps][at.chunk % chunksInLine * (chunkSize / 4) + j / 4][j % 4] = w[j / 4][j % 4];
    }
  }
}

// See pin.wgsl.
fn useLoads(lane: u32, a: TileA, chunks: TileW) {
  var used = useChunks(chunks, lane);
  @unroll for (var i = 0u; i < loadsA; i++) { used = scramble(used, bitcast<vec4u>(a[i])); }
  stagedW[0][0][0] = quadOf(bitcast<Numbers>(used));
}

// Two neighbouring threads share their columns, which halves the reads of stagedW.
fn columnLaneOf(lane: u32) -> u32 { return lane / 2 % columnLanes; }
fn rowLaneOf(lane: u32) -> u32 { return lane / (2 * columnLanes) % (rowLanes / 2) * 2 + lane % 2; }

// Adds the products of step k of a sheet.
fn addStep(sums: ptr<function, Sums>, a: StepOfA, sheet: u32, k: u32, columnLane: u32) {
  var w: array<Number, columnsPerThread>;
  @unroll for (var n = 0u; n < columnsPerThread; n++) { w[n] = stagedW[sheet][k][n / 4 * columnLanes + columnLane][n % 4]; }
  // Going to and fro, each multiply-add shares an operand with the one before, which spares the
  // register file. How much of the order a compiler keeps differs, so the direction is a tunable.
  const inner = select(rowsPerThread, columnsPerThread, byRows == 1);
  @unroll for (var i = 0u; i < rowsPerThread * columnsPerThread; i++) {
    const toAndFro = select(i % inner, inner - 1 - i % inner, i / inner % 2 == 1);
    const m = select(toAndFro, i / inner, byRows == 1);
    const n = select(i / inner, toAndFro, byRows == 1);
    (*sums)[m * quads + n / 4][n % 4] = {{if .onCodes}}addDot{{else}}fma{{end}}(a[m], w[n], (*sums)[m * quads + n / 4][n % 4]);
  }
}

// Stores sum i of a thread of the first slice.
fn storeSum(share: Share, owner: u32, i: u32, values: Numbers) {
  let row = rowOf(i / quads, rowLaneOf(owner));
  let column = (i % quads * columnLanes + columnLaneOf(owner)) * 4;
  store(share, row, column, {{if .onCodes}}withoutZeroPoints(share, row, column, values){{else}}values{{end}});
}

fn vector(quad: Quad) -> Numbers { return vec4(quad[0], quad[1], quad[2], quad[3]); }
fn quadOf(v: Numbers) -> Quad { return Quad(v.x, v.y, v.z, v.w); }
{{if .onCodes}}{{include "product/tiled_codes.wgsl"}}{{end}}
{{- if gt .slices 1}}{{include "product/tiled_slices.wgsl"}}{{end}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  let slice = lane / owners % slices;
  prepareWeights(lane, share.batch);
  var nextA = fetchA(lane, share.m0, firstK(share), raggedK);
  var nextW = fetchW(lane, share.n0, firstK(share), raggedK);
  var laterW = nextW;
  @fold if (turns > 1 && pinned == 0) { laterW = fetchW(lane, share.n0, laterK(share, 1), false); }
  var sums = Sums();
  @fold if (weightsNeedBarrier) { workgroupBarrier(); }

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers;
    @unroll for (var i = 0u; i < loadsW; i++) { stageW(side, placeOfChunk(lane, i), nextW[i]); }
    @unroll for (var i = 0u; i < loadsA; i++) { stageA(side, lane + i * workgroupSize, nextA[i]); }
    @fold if (onCodes) { addUpCodes(nextA, nextW); }
    workgroupBarrier();
    @fold if (turns > 1) {
      nextA = fetchA(lane, share.m0, laterK(share, turn + 1), false);
      @fold if (pinned == 1) {
        nextW = fetchW(lane, share.n0, laterK(share, turn + 1), false);
        if (group.z > 0) { useLoads(lane, nextA, nextW); }
      } else {
        nextW = laterW;
        laterW = fetchW(lane, share.n0, laterK(share, turn + 2), false);
      }
    }
    addSlice(&sums, side, slice, rowLaneOf(lane), columnLaneOf(lane));
    @fold if (buffers == 1) { workgroupBarrier(); }
  }

  @unroll for (var i = 0u; i < rowsPerThread * quads; i++) { sums[i] = quadOf(detached(vector(sums[i]), group)); }
  @fold if (onCodes) { joinCodeSums(lane); }
  @fold if (slices > 1) {
    storeSlices(&sums, lane, share);
  } else {
    @unroll for (var i = 0u; i < rowsPerThread * quads; i++) { storeSum(share, lane, i, vector(sums[i])); }
  }
}
