// How the fast variants read weights. Past the end of K they are zero, so no loop
// needs a tail. Past N they mean nothing, and reach only sums that are not stored.

{{include "book.wgsl"}}
// 8 * words neighbouring weights of one column, still packed.
struct Chunk {
  codes: vec4u,
  scale: f32,
{{- if not .aligned}}
  nextScale: f32,
  inBlock: u32, // weights before the next block begins
  inRow: u32,   // weights before K ends
{{- end}}
}

fn swapHalves(word: u32) -> u32 { return ((word & 0x0f0f0f0f) << 4) | ((word >> 4) & 0x0f0f0f0f); }

fn loadChunk(n: u32, k: u32) -> Chunk {
{{- if .aligned}}
  let f = n * K + k;
  let codes = bT[f / (8 * words)];
  let scale = load_absmaxT(f / blockSize);
  return Chunk(vec4u(codes{{if eq .words 2}}, 0, 0{{end}}), select(0, scale, evenK || k < K));
{{- else}}
  // The chunk starts anywhere in a word. With the halves of each byte swapped, the codes shift as one number.
  let f = n * K + k;
  let shift = f % 8 * 4;
  let codes = (swapHalves(bT[f / 8]) >> shift) | ((swapHalves(bT[f / 8 + 1]) << 1) << (31 - shift));
  let block = f / blockSize;
  return Chunk(vec4(swapHalves(codes)), load_absmaxT(block), load_absmaxT(block + 1), blockSize - f % blockSize, K - min(k, K));
{{- end}}
}

// The code book's entry for weight j. The high half of a byte comes first. Chrome clamps
// an index unless it can tell its range, which it can of a remainder but not of a mask.
fn unscaled(chunk: Chunk, j: u32) -> f32 { return book[(chunk.codes[j / 8] >> (((j % 8) ^ 1) * 4)) % 16]; }

fn weight(chunk: Chunk, j: u32) -> f32 {
{{- if .aligned}}
  return unscaled(chunk, j) * chunk.scale;
{{- else}}
  return unscaled(chunk, j) * select(0, select(chunk.nextScale, chunk.scale, j < chunk.inBlock), j < chunk.inRow);
{{- end}}
}

fn weight4(chunk: Chunk, j: u32) -> vec4f {
  return vec4(weight(chunk, j), weight(chunk, j + 1), weight(chunk, j + 2), weight(chunk, j + 3));
}
