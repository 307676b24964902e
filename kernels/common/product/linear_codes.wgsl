// Reads the weights of MatMulNBits: (code - zero) * scale.

const perWord = 32 / bits;
const codeMask = (1u << bits) - 1;

// The scale and the zero point stay in the words that hold them, so that nothing waits for a load until it must.
struct Chunk {
  codes: vec4u,
  scaleWord: u32,
  scaleShift: u32,
  zeroWord: u32,
  zeroShift: u32,
}

fn prepareWeights(lane: u32, batch: u32) {}
const weightsNeedBarrier = false;

// A column is padded to whole blocks, so a chunk lies within one. Past K, A is zero.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  const chunksInColumn = blocks * blockSize / chunkSize;
  let column = columnWithin(n + beside);
  let inColumn = select(k / chunkSize, min(k / chunkSize, chunksInColumn - 1), ragged);
  let block = inColumn / (blockSize / chunkSize);
  let scale = column * blocks + block;
  var chunk = Chunk();
  chunk.codes = vec4u(bT[column * chunksInColumn + inColumn]{{if eq .words 2}}, 0, 0{{end}});
  chunk.scaleWord = scalesT[scale / select(1u, 2u, float16)];
  chunk.scaleShift = select(block, scale, blocks % 2 == 1) % 2 * 16;
  @fold if (packedZeros) {
    let byte = column * zeroBytes + block * bits / 8;
    chunk.zeroWord = zeroPointsT[byte / 4];
    chunk.zeroShift = select(byte % 4 * 8 + block * bits % 8, block * bits % 32, zeroBytes % 4 == 0);
  } else if (floatZeros) {
    chunk.zeroWord = zeroPointsT[scale / select(1u, 2u, float16)];
  }
  return chunk;
}

fn floatIn(word: u32, shift: u32) -> f32 { return select(bitcast<f32>(word), unpack2x16float(word >> shift).x, float16); }

fn scaleOf(chunk: Chunk) -> f32 { return floatIn(chunk.scaleWord, chunk.scaleShift); }

fn zeroCode(chunk: Chunk) -> u32 { return select(1u << (bits - 1), (chunk.zeroWord >> chunk.zeroShift) & codeMask, packedZeros); }

// code - zero, without converting an integer. The code stays where it is in its half of the word, and gets
// the exponent that makes its lowest bit worth one. So does the zero point, and their difference is exact.
fn unscaled(chunk: Chunk, j: u32) -> f32 {
  let bit = j % perWord * bits % 16;
  let half = chunk.codes[j / perWord] >> (j % perWord * bits - bit);
  @fold if (floatZeros) {
    return f32((half >> bit) & codeMask) - floatIn(chunk.zeroWord, chunk.scaleShift);
  } else {
    let exponent = (127 + 23 - bit) << 23;
    return bitcast<f32>((half & (codeMask << bit)) | exponent) - bitcast<f32>((zeroCode(chunk) << bit) | exponent);
  }
}
{{- if .onMatrixUnits}}

// The same in float16, for a code in each half of a word at once. Only the product with the scale is rounded.
fn twoHalves(chunk: Chunk, word: u32, place: u32) -> vec2h {
  const both = 0x10001u;
  let bit = place * bits % 8;
  let exponents = ((15 + 10 - bit) << 10) * both;
  let codes = ((word >> (place * bits - bit)) & ((codeMask << bit) * both)) | exponents;
  let zeros = ((zeroCode(chunk) << bit) * both) | exponents;
  return (bitcast<vec2h>(codes) - bitcast<vec2h>(zeros)) * bitcast<vec2h>(chunk.scaleWord >> chunk.scaleShift).x;
}

fn halfWeight(chunk: Chunk, j: u32) -> f16 {
  const perHalf = perWord / 2;
  return twoHalves(chunk, chunk.codes[j / perWord], j % perHalf)[j / perHalf % 2];
}

fn eightWeights(chunk: Chunk, first: u32) -> vec4u {
  if (floatZeros) { return roundEight(chunk, first); }
  var pairs = vec4u();
  @unroll for (var i = 0u; i < 4; i++) {
    pairs[i] = bitcast<u32>(vec2(halfWeight(chunk, first + 2 * i), halfWeight(chunk, first + 2 * i + 1)));
  }
  return pairs;
}
{{- end}}
