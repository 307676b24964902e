// For many rows, where A may be rounded to int8, as round.wgsl has done. A workgroup stages a tile of that and a tile of
// codes widened to bytes, and each thread keeps a block of outputs in registers. One instruction multiplies four pairs of bytes.
// The products of roundedSteps steps add up exactly as integers, and two multiply-adds then apply the scales of A and of the weights.
//
// From weights.wgsl it needs byteWeights and zeroOffset, besides what the family does.

{{include "product/share.wgsl"}}
{{include "product/staged_weights.wgsl"}}
const sixteens = tileK / 16;
const tileBlocks = tileK / roundedSteps;
const blockSixteens = roundedSteps / 16;
const chunkSixteens = chunkSize / 16;
const itemsA = tileM * sixteens;
const loadsA = (itemsA + workgroupSize - 1) / workgroupSize;
const scaleItems = tileBlocks * scaleKinds * tileM / 4;
const scaleLoads = (scaleItems + workgroupSize - 1) / workgroupSize;

// A sum that starts from the bits of this float is the bits of ORIGIN + sum, so it needs no conversion.
const ORIGIN = 0x1.8p23f;

// The bytes of four neighbouring rows or columns. The odd size spreads them over the banks.
alias FourLines = array<vec4u, 4 * sixteens + 1>;
var<workgroup> bytesA: array<array<FourLines, tileM / 4>, buffers>;
var<workgroup> bytesW: array<array<FourLines, tileN / 4>, buffers>;
// Each block has a scale. Zero points that do not fit the bytes add a second kind: the sum of A, and the zero's offset.
var<workgroup> scalesA: array<array<vec4f, scaleItems>, buffers>;
var<workgroup> scalesW: array<array<array<array<f32, 4>, tileN / 4>, tileBlocks * scaleKinds>, buffers>;

struct TileA { bytes: array<vec4u, loadsA>, scales: array<vec4f, scaleLoads> }
alias Sums = array<array<vec4f, quads>, 4 * rowQuads>;
alias Block = array<vec4u, blockSixteens>;

// round.wgsl has filled whole tiles, so nothing is ragged.
fn fetchA(lane: u32, m0: u32, k0: u32) -> TileA {
  var tile = TileA();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = (lane + i * workgroupSize) % itemsA;
    tile.bytes[i] = rounded[(m0 + item / sixteens) * (paddedK / 16) + k0 / 16 + item % sixteens];
  }
  @unroll for (var i = 0u; i < scaleLoads; i++) {
    let item = (lane + i * workgroupSize) % scaleItems;
    tile.scales[i] = load4_roundedScales((k0 / roundedSteps * scaleKinds + item / (tileM / 4)) * paddedM + m0 + item % (tileM / 4) * 4);
  }
  return tile;
}

fn stageA(lane: u32, side: u32, tile: TileA) {
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    if (hasItem(item, itemsA)) { bytesA[side % buffers][item / (4 * sixteens)][item % (4 * sixteens)] = tile.bytes[i]; }
  }
  @unroll for (var i = 0u; i < scaleLoads; i++) {
    let item = lane + i * workgroupSize;
    if (hasItem(item, scaleItems)) { scalesA[side % buffers][item] = tile.scales[i]; }
  }
}

// Neighbouring threads write neighbouring elements.
fn placeInFour(column: u32, sixteen: u32) -> u32 { return (sixteen % chunkSixteens * 4 + column % 4) * chunksInLine + sixteen / chunkSixteens; }

fn stageW(side: u32, at: ChunkPlace, chunk: Chunk) {
  if (!at.needed) { return; }
  let column = at.line + at.beside;
  @unroll for (var s = 0u; s < chunkSixteens; s++) {
    bytesW[side % buffers][column / 4][placeInFour(column, at.chunk * chunkSixteens + s)] = byteWeights(chunk, s);
  }
  if (at.chunk % (roundedSteps / chunkSize) != 0) { return; }
  let block = at.chunk / (roundedSteps / chunkSize);
  scalesW[side % buffers][block * scaleKinds][column / 4][column % 4] = scaleOf(chunk);
  @fold if (scaleKinds == 2) { scalesW[side % buffers][block * 2 + 1][column / 4][column % 4] = zeroOffset(chunk); }
}

fn scalesOfColumns(side: u32, kind: u32, quad: u32) -> vec4f {
  let four = scalesW[side % buffers][kind][quad];
  return vec4(four[0], four[1], four[2], four[3]);
}

// Adds the products of one block of the staged tiles.
fn addBlock(sums: ptr<function, Sums>, side: u32, block: u32, rowLane: u32, columnLane: u32) {
  var w: array<Block, 4 * quads>;
  var scales: array<vec4f, quads>;
  var offsets: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) {
    let quad = q * columnLanes + columnLane % columnLanes;
    @unroll for (var i = 0u; i < 4 * blockSixteens; i++) {
      w[4 * q + i % 4][i / 4] = bytesW[side % buffers][quad][placeInFour(i % 4, block * blockSixteens + i / 4)];
    }
    scales[q] = scalesOfColumns(side, block * scaleKinds, quad);
    if (scaleKinds == 2) { offsets[q] = scalesOfColumns(side, block * 2 + 1, quad); }
  }
  @unroll for (var m = 0u; m < 4 * rowQuads; m++) {
    let quad = m / 4 * rowLanes + rowLane % rowLanes;
    var dots: array<vec4i, quads>;
    @unroll for (var q = 0u; q < quads; q++) { dots[q] = vec4(bitcast<i32>(ORIGIN)); }
    @unroll for (var s = 0u; s < blockSixteens; s++) {
      let a = bytesA[side % buffers][quad][m % 4 * sixteens + block * blockSixteens + s];
      @unroll for (var word = 0u; word < 4; word++) {
        @unroll for (var n = 0u; n < 4 * quads; n++) { dots[n / 4][n % 4] += dot4I8Packed(a[word ^ 1], w[n][s][word]); }
      }
    }
    let scale = scalesA[side % buffers][block * scaleKinds * tileM / 4 + quad][m % 4];
    @unroll for (var q = 0u; q < quads; q++) {
      var unscaled = fma(bitcast<vec4f>(dots[q]), vec4(scale), vec4(-ORIGIN * scale));
      if (scaleKinds == 2) { unscaled += scalesA[side % buffers][(block * 2 + 1) * tileM / 4 + quad][m % 4] * offsets[q]; }
      (*sums)[m][q] = fma(unscaled, scales[q], (*sums)[m][q]);
    }
  }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let share = shareOf(groupIndex(group));
  // Two neighbouring threads share their columns, which halves the reads of bytesW.
  let columnLane = lane / 2 % columnLanes;
  let rowLane = lane / (2 * columnLanes) * 2 + lane % 2;
  prepareWeights(lane, share.batch);
  var nextA = fetchA(lane, share.m0, firstK(share));
  var nextW = fetchW(lane, share.n0, firstK(share), raggedK);
  var sums = Sums();

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers;
    @unroll for (var i = 0u; i < loadsW; i++) { stageW(side, placeOfChunk(lane, i), nextW[i]); }
    stageA(lane, side, nextA);
    workgroupBarrier();
    @fold if (turns > 1) {
      nextA = fetchA(lane, share.m0, laterK(share, turn + 1));
      nextW = fetchW(lane, share.n0, laterK(share, turn + 1), false);
    }
    @unroll for (var block = 0u; block < tileBlocks; block++) { addBlock(&sums, side, block, rowLane, columnLane); }
    @fold if (buffers == 1) { workgroupBarrier(); }
  }

  @unroll for (var m = 0u; m < 4 * rowQuads; m++) {
    @unroll for (var q = 0u; q < quads; q++) { store(share, (m / 4 * rowLanes + rowLane) * 4 + m % 4, (q * columnLanes + columnLane) * 4, sums[m][q]); }
  }
}
