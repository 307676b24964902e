// How the fast variants read weights. Past the end of K, where A is zero, they are zero or have
// one of the column's own scales, so no loop needs a tail. Past N they reach only sums that are not stored.

{{include "book.wgsl"}}
// Neighbouring weights of one column, still packed: 8 * words of them, and up to 7 more if it is not aligned.
struct Chunk {
  codes: vec4u, // as an array, it took NVIDIA's compiler up to a minute
  scale: f32,
{{- if not .aligned}}
  moreCodes: u32,
  nextScale: f32,
  inBlock: u32, // weights before the next block begins
{{- end}}
}

// Chunks start at multiples of `grain` weights, so the scale can change only there.
const grain = 1u << min(3, countTrailingZeros(u32(ownColumns * K)));

// A thread's ownColumns neighbouring columns start this far past a multiple of the grain. It loads
// each chunk that much earlier and skips as many weights, which costs nothing, as the number is a constant.
fn skew(ownColumn: u32) -> u32 { return (ownColumn * K) & (grain - 1); }

// The high half of a byte comes first. If a chunk can start within a byte, the halves are swapped, so that codes shift as one number.
const swapped = grain % 2;

fn ordered(word: u32) -> u32 { return select(word, ((word & 0x0f0f0f0f) << 4) | ((word >> 4) & 0x0f0f0f0f), swapped == 1); }

// Only a ragged chunk may reach past the end of K.
fn loadChunk(n: u32, k: u32, ragged: bool) -> Chunk {
{{- if .aligned}}
  let i = n * (K / (8 * words)) + k / (8 * words);
  let codes = bT[i];
  let scale = load_absmaxT(i / (blockSize / (8 * words)));
  return Chunk(vec4u(codes{{if eq .words 2}}, 0, 0{{end}}), select(0, scale, !ragged || k < K));
{{- else}}
  let f = n * K + k;
  let shift = (f & (8 - grain)) * 4;
  {{- range add .words 1}}
  let word{{.}} = ordered(bT[f / 8 + {{.}}]);
  {{- end}}
  var codes = vec4u();
  {{- range .words}}
  codes[{{.}}] = (word{{.}} >> shift) | ((word{{add . 1}} << 1) << (31 - shift));
  {{- end}}
  let inBlock = blockSize - (f & (blockSize - 1));
  let scale = select(0, load_absmaxT(f / blockSize), !ragged || i32(k) < K); // a skew can make k negative
  let nextScale = select(0, load_absmaxT(f / blockSize + 1), !ragged || k + inBlock < K);
  return Chunk(codes, scale, word{{.words}} >> shift, nextScale, inBlock);
{{- end}}
}

// The code book's entry for weight j. Its address takes two instructions, a shift and a mask, if written just so.
// Chrome clamps an index unless it can tell its range, which it can of a remainder but not of a mask.
// NVIDIA's compiler turns that remainder back into a mask only after a shift by a number that it does not know.
fn unscaled(chunk: Chunk, j: u32) -> f32 {
  let codes = {{if .aligned}}chunk.codes[j / 8]{{else}}select(chunk.moreCodes, chunk.codes[j / 8 % 4], j < 8 * words){{end}};
  let bit = ((j % 8) ^ (1 - swapped)) * 4;
  let zero = u32(arrayLength(&bT) == 0);
  let timesFour = select(codes >> (bit - 2 + zero), codes << (2 + zero), bit == 0);
  return book[timesFour % 64 / 4];
}

fn scaleOf(chunk: Chunk, j: u32) -> f32 {
  return {{if .aligned}}chunk.scale{{else}}select(chunk.nextScale, chunk.scale, j < grain || j - j % grain < chunk.inBlock){{end}};
}

fn weight(chunk: Chunk, j: u32) -> f32 { return unscaled(chunk, j) * scaleOf(chunk, j); }

fn weight4(chunk: Chunk, j: u32) -> vec4f {
  return vec4(weight(chunk, j), weight(chunk, j + 1), weight(chunk, j + 2), weight(chunk, j + 3));
}
