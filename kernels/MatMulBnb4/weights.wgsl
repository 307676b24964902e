// How the fast variants read the weights: an entry of the code book, times the block's absmax.

{{include "book.wgsl"}}
{{include "product/packed_float.wgsl"}}
fn prepareWeights(lane: u32, batch: u32) { fillBook(lane); }
const weightsNeedBarrier = true;

// The code book's entries for the codes at four places in their words, where the high half of a byte comes first
// unless the halves are swapped. An address takes two instructions, a shift and a mask, if written just so.
// Chrome clamps an index unless it can tell its range, which it can of a remainder but not of a mask.
// NVIDIA's compiler turns that remainder back into a mask only after a shift by a number that it does not know.
fn lookUp(codes: vec4u, places: vec4u) -> vec4f {
  let bit = ((places & vec4(7)) ^ vec4(1 - swapped)) * 4;
  let zero = u32(arrayLength(&bT) == 0);
  let timesFour = select(codes >> (bit - 2 + zero), codes << vec4(2 + zero), bit == vec4(0));
  return vec4(book[timesFour.x % 64 / 4], book[timesFour.y % 64 / 4], book[timesFour.z % 64 / 4], book[timesFour.w % 64 / 4]);
}

{{if .onMatrixUnits -}}
fn halfWeights(chunk: Chunk) -> Halves { return roundedWeights(chunk); }

{{end -}}
fn loadScale(block: u32) -> PackedFloat { return PackedFloat(absmaxT[block / floatsInWord], block % 2 * 16); }

{{if .aligned}}{{include "aligned.wgsl"}}{{else}}{{include "unaligned.wgsl"}}{{end}}
