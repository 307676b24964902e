// For float16 on the matrix units. A workgroup stages a tile of A and a tile of
// weights decoded to float16, while the next tiles' loads are in flight. Each
// subgroup keeps blocksM by blocksN matrices of float32 sums. With few rows,
// the subgroups take slices of K instead of more outputs, and add up at the end.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity); // the offsets are the same throughout a subgroup

{{include "product/share.wgsl"}}
{{include "product/staged_weights.wgsl"}}
{{include "product/pin.wgsl" "Chunks=TileW" "chunkCount=loadsW"}}
alias Left = subgroup_matrix_left<f16, matrixK, matrixM>;
alias Right = subgroup_matrix_right<f16, matrixN, matrixK>;
alias Sums = subgroup_matrix_result<f32, matrixN, matrixM>;

// Each side has rows of A and then lines of weights, with eight values in an element. Their
// odd pitches spread them over the banks. At the end it holds the sums.
var<workgroup> staged: array<vec4u, stagedSize>;

const rowEights = tileK / 8;
const chunkEights = chunkSize / 8;
const itemsA = tileM * rowEights;
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
// Where a column has room, the eights of a chunk lie far apart, so that neighbouring threads write
// neighbouring elements. The order along K does not matter, as long as A has the same.
const interleaved = alongK && chunksInLine >= 8;

alias TileA = array<vec4u, loadsA>;
alias Halves = array<vec4u, chunkEights>;

fn fetchA(lane: u32, m0: u32, k0: u32, ragged: bool) -> TileA {
  var values = TileA();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    let row = select(min(item / rowEights, tileM - 1), item / rowEights, (i + 1) * workgroupSize <= itemsA);
    let eight = select(item % rowEights, item % chunksInLine * chunkEights + item / chunksInLine % chunkEights, interleaved);
    values[i] = eightActivations(rowWithin(m0 + row), k0 + eight * 8, ragged);
  }
  return values;
}

// A chunk's weights, decoded in float32 and rounded.
fn roundedWeights(chunk: Chunk) -> Halves {
  var halves = Halves();
  @unroll for (var e = 0u; e < chunkEights; e++) {
    let low = fourUnscaled(chunk, 0, 8 * e) * scaleOf(chunk);
    let high = fourUnscaled(chunk, 0, 8 * e + 4) * scaleOf(chunk);
    halves[e] = vec4(pack2x16float(low.xy), pack2x16float(low.zw), pack2x16float(high.xy), pack2x16float(high.zw));
  }
  return halves;
}

fn stage(lane: u32, side: u32, a: TileA, chunks: TileW) {
  var w: array<Halves, loadsW>;
  @unroll for (var i = 0u; i < loadsW; i++) { w[i] = halfWeights(chunks[i]); }
  @fold if (buffers == 1) { workgroupBarrier(); } // only now, so that decoding overlaps the products before it
  @unroll for (var i = 0u; i < loadsW; i++) {
    let at = placeOfChunk(lane, i);
    let first = side + tileM * pitchA + (at.line + at.beside) * pitchW + at.chunk * select(chunkEights, 1, interleaved);
    if (at.needed) {
      @unroll for (var e = 0u; e < chunkEights; e++) { staged[first + e * select(1, chunksInLine, interleaved)] = w[i][e]; }
    }
  }
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    if (hasItem(item, itemsA)) { staged[side + item / rowEights * pitchA + item % rowEights] = a[i]; }
  }
}

// See pin.wgsl. With an odd K, the rows of A are shifted as they are loaded, so they cannot be pinned.
fn useLoads(lane: u32, a: TileA, chunks: TileW) {
  var used = useChunks(chunks, lane);
  @unroll for (var i = 0u; i < select(loadsA, 0, K % 2 == 1); i++) { used = scramble(used, a[i]); }
  staged[lane % 16] = used;
}

// How far apart neighbouring matrices of weights are staged.
const stepK = select(matrixK * pitchW, matrixK / 8, alongK);
const stepN = select(matrixN / 8, matrixN * pitchW, alongK);
const steps = tileK / (slices * matrixK);
const ownBlocks = blocksM * blocksN;
// With `overlap`, a step's products are held back until the next step's operands are on their way, so that neither waits for the other.
const heldBlocks = overlap * ownBlocks;

// At the end the matrices of sums pass through `staged`, as many of each subgroup's as fit at a time.
const blockQuads = matrixM * matrixN / 4;
const rounds = 1 + (ownBlocks - 1) / (stagedSize / (subgroups * blockQuads));
const blocksAtOnce = (ownBlocks + rounds - 1) / rounds;

// Stores four outputs of those that are staged, added up over the slices.
fn save(i: u32, firstBlock: u32, share: Share) {
  const sliceQuads = owners * blockQuads;
  let first = i / sliceQuads % blocksAtOnce * slices * sliceQuads + i % sliceQuads;
  var total = bitcast<vec4f>(staged[first]);
  @unroll for (var slice = 1u; slice < slices; slice++) { total += bitcast<vec4f>(staged[first + slice * sliceQuads]); }
  let block = firstBlock + i / sliceQuads;
  let owner = i / blockQuads % owners;
  let row = (owner / subgroupsN * blocksM + block / blocksN) * matrixM + i % blockQuads / (matrixN / 4);
  let column = (owner % subgroupsN * blocksN + block % blocksN) * matrixN + i % (matrixN / 4) * 4;
  if (block < min(firstBlock + blocksAtOnce, ownBlocks)) { store(share, row, column, total); }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(subgroup_id) subgroup: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  let firstStep = subgroup / owners % slices * steps;
  let ownA = subgroup / subgroupsN % subgroupsM * blocksM * matrixM * pitchA + firstStep * (matrixK / 8);
  let ownW = tileM * pitchA + subgroup % subgroupsN * blocksN * stepN + firstStep * stepK;
  prepareWeights(lane, share.batch);
  var nextA = fetchA(lane, share.m0, firstK(share), raggedK);
  var nextW = fetchW(lane, share.n0, firstK(share), raggedK);
  var sums: array<Sums, ownBlocks>;
  // The operands of the last step that was loaded. They begin as zeros.
  var a: array<Left, blocksM>;
  var w: array<Right, blocksN>;
  @fold if (weightsNeedBarrier) { workgroupBarrier(); }

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers * sideSize;
    let chunks = nextW;
    @fold if (turns > 1) { nextW = fetchW(lane, share.n0, laterK(share, turn + 1), false); }
    stage(lane, side, nextA, chunks);
    @fold if (turns > 1) {
      nextA = fetchA(lane, share.m0, laterK(share, turn + 1), false);
      if (pinned == 1 && group.z > 0) { useLoads(lane, nextA, nextW); }
    }
    workgroupBarrier();
    // The loads stay in this function: elsewhere Chrome cannot see that they are in range, and they take twice as long.
    @unroll for (var k = 0u; k < steps; k++) {
      var nextColumns: array<Right, blocksN>;
      var nextRows: array<Left, blocksM>;
      @unroll for (var n = 0u; n < blocksN; n++) {
        nextColumns[n] = subgroupMatrixLoad<Right, {{if .alongK}}col_major{{else}}row_major{{end}}>(&staged, side + ownW + k * stepK + n * stepN, pitchW);
      }
      @unroll for (var m = 0u; m < blocksM; m++) {
        nextRows[m] = subgroupMatrixLoad<Left, row_major>(&staged, side + ownA + k * matrixK / 8 + m * matrixM * pitchA, pitchA);
      }
      @unroll for (var i = 0u; i < heldBlocks; i++) { sums[i] = subgroupMatrixMultiplyAccumulate(a[i / blocksN], w[i % blocksN], sums[i]); }
      a = nextRows;
      w = nextColumns;
      @unroll for (var i = u32(heldBlocks); i < ownBlocks; i++) { sums[i] = subgroupMatrixMultiplyAccumulate(a[i / blocksN], w[i % blocksN], sums[i]); }
    }
  }
  @unroll for (var i = 0u; i < heldBlocks; i++) { sums[i] = subgroupMatrixMultiplyAccumulate(a[i / blocksN], w[i % blocksN], sums[i]); }

  @unroll for (var first = 0u; first < ownBlocks; first += blocksAtOnce) {
    workgroupBarrier();
    @unroll for (var i = 0u; i < min(blocksAtOnce, ownBlocks - first); i++) {
      subgroupMatrixStore<row_major>(&staged, (i * subgroups + subgroup % subgroups) * blockQuads, sums[first + i], matrixN / 4);
    }
    workgroupBarrier();
    @unroll for (var i = 0u; i < blocksAtOnce * owners * blockQuads; i += workgroupSize) { save(i + lane, first, share); }
  }
}
