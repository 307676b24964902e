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
// two instructions unless it has the other in a register, so a zero that it cannot see is added to that.
fn opaqueZero() -> u32 { return u32(arrayLength(&bT) == 0); }

// code - zero, without converting an integer. A code stays where it is in its half of a word, and gets
// the exponent that makes its lowest bit worth one. So does the zero point, and their difference is exact.
fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f {
  const starts = vec4u(0, 1, 2, 3) * bits;
  const places = starts % 16;
  let codes = vec4(chunk.codes[(first * bits) >> 5] >> ((first * bits) & 31)) >> (starts - places);
  @fold if (floatZeros) {
    return vec4f((codes >> places) & vec4(codeMask)) - floatIn(chunk.zeroWord, chunk.scaleShift);
  } else {
    let exponents = ((127 + 23 - places) << vec4(23)) + opaqueZero();
    return bitcast<vec4f>((codes & (vec4(codeMask) << places)) | exponents) - bitcast<vec4f>((vec4(zeroCode(chunk)) << places) | exponents);
  }
}
{{- if .onMatrixUnits}}

// The same in float16, for a code in each half of a word at once. Only the product with the scale is rounded.
fn halfWeights(chunk: Chunk) -> Halves {
  @fold if (floatZeros) {
    return roundedWeights(chunk);
  } else {
    const both = 0x10001u;
    const perHalf = perWord / 2;
    let scale = bitcast<vec2h>(chunk.scaleWord >> chunk.scaleShift).x;
    let zero = zeroCode(chunk) * both;
    var w: array<f16, chunkSize>;
    @unroll for (var i = 0u; i < chunkSize / 2; i++) {
      const start = i % perHalf * bits;
      const place = start % 8;
      let exponents = ((15 + 10 - place) << 10) * both + opaqueZero();
      let codes = (chunk.codes[i / perHalf] >> (start - place)) & ((codeMask << place) * both);
      let two = (bitcast<vec2h>(codes | exponents) - bitcast<vec2h>((zero << place) | exponents)) * scale;
      w[i / perHalf * perWord + i % perHalf] = two.x;
      w[i / perHalf * perWord + i % perHalf + perHalf] = two.y;
    }
    var halves = Halves();
    @unroll for (var j = 0u; j < chunkSize; j += 2) { halves[j / 8][j / 2 % 4] = bitcast<u32>(vec2(w[j], w[j + 1])); }
    return halves;
  }
}
{{- end}}
