// Decodes the weights of MatMulNBits: (code - zero) * scale. linear_chunk.wgsl loads them.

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

fn floatIn(word: u32, shift: u32) -> f32 { return select(bitcast<f32>(word), unpack2x16float(word >> shift).x, float16); }

fn scaleOf(chunk: Chunk) -> f32 { return floatIn(chunk.scaleWord, chunk.scaleShift); }

fn zeroCode(chunk: Chunk) -> u32 { return select(1u << (bits - 1), (chunk.zeroWord >> chunk.zeroShift) & codeMask, packedZeros); }

// One instruction can mask a word and set bits in it, but takes only one constant. NVIDIA's compiler uses
// two instructions unless it has the other in a register, so this hides that it is a constant.
fn opaque(constant: u32) -> u32 { return constant + u32(arrayLength(&bT) == 0); }

// code - zero, without converting an integer. The code stays where it is in its half of the word, and gets
// the exponent that makes its lowest bit worth one. So does the zero point, and their difference is exact.
fn unscaled(chunk: Chunk, beside: u32, j: u32) -> f32 {
  let bit = j % perWord * bits % 16;
  let half = chunk.codes[j / perWord] >> (j % perWord * bits - bit);
  @fold if (floatZeros) {
    return f32((half >> bit) & codeMask) - floatIn(chunk.zeroWord, chunk.scaleShift);
  } else {
    let exponent = opaque((127 + 23 - bit) << 23);
    return bitcast<f32>((half & (codeMask << bit)) | exponent) - bitcast<f32>((zeroCode(chunk) << bit) | exponent);
  }
}
{{- if .onMatrixUnits}}

// The same in float16, for a code in each half of a word at once. Only the product with the scale is rounded.
fn twoHalves(chunk: Chunk, word: u32, place: u32) -> vec2h {
  const both = 0x10001u;
  let bit = place * bits % 8;
  let exponents = opaque(((15 + 10 - bit) << 10) * both);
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
