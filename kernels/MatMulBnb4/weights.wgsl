// How the fast variants read the weights: an entry of the code book, times the block's absmax.

{{include "book.wgsl"}}
// Unless K is a multiple of chunkSize, columns start within a word and a chunk can reach into a second block.
struct Chunk {
  codes: vec4u, // as an array, it took NVIDIA's compiler up to a minute
  scale: f32,
{{- if not .aligned}}
  moreCodes: u32,
  nextScale: f32,
  inBlock: u32, // weights before the next block begins
{{- end}}
}

fn prepareWeights(lane: u32, batch: u32) { fillBook(lane); }
const weightsNeedBarrier = true;

// Each load starts at a multiple of `grain` weights, so the scale can change only there.
const grain = 1u << min(3, countTrailingZeros(u32(ownColumns * K)));

// The high half of a byte comes first. If a load can start within a byte, the halves are swapped, so that codes shift as one number.
const swapped = select(grain % 2, 0, aligned);

// The code book's entry for one of a word's codes. Its address takes two instructions, a shift and a mask, if written just so.
// Chrome clamps an index unless it can tell its range, which it can of a remainder but not of a mask.
// NVIDIA's compiler turns that remainder back into a mask only after a shift by a number that it does not know.
fn lookUp(codes: u32, j: u32) -> f32 {
  let bit = ((j % 8) ^ (1 - swapped)) * 4;
  let zero = u32(arrayLength(&bT) == 0);
  let timesFour = select(codes >> (bit - 2 + zero), codes << (2 + zero), bit == 0);
  return book[timesFour % 64 / 4];
}

{{if .onMatrixUnits -}}
fn eightWeights(chunk: Chunk, first: u32) -> vec4u { return roundEight(chunk, first); }

{{end -}}
{{if .aligned -}}
// Past the end of K, where A is zero, it reads the column's last chunk again.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let i = columnWithin(n + beside) * (K / chunkSize) + select(k / chunkSize, min(k / chunkSize, K / chunkSize - 1), ragged);
  return Chunk(vec4u(bT[i]{{if eq .words 2}}, 0, 0{{end}}), load_absmaxT(i / (blockSize / chunkSize)));
}

fn unscaled(chunk: Chunk, beside: u32, j: u32) -> f32 { return lookUp(chunk.codes[j / 8], j); }

fn scaleOf(chunk: Chunk) -> f32 { return chunk.scale; }
{{- else -}}
fn loadWord(i: u32) -> u32 {
  let word = bT[min(i, (N * K - 1) / 8)];
  return select(word, ((word & 0x0f0f0f0f) << 4) | ((word >> 4) & 0x0f0f0f0f), swapped == 1);
}

fn loadScale(block: u32) -> f32 { return load_absmaxT(min(block, (N * K - 1) / blockSize)); }

// The columns beside a thread's first start a little past a multiple of the grain. It loads each that much
// earlier and skips as many weights, which costs nothing, as the number is a constant.
fn skewOf(beside: u32) -> u32 { return (beside * K) & (grain - 1); }

// Past the end of K the scales are zero.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let skew = skewOf(beside);
  let f = (n + beside) * K + k - skew;
  let shift = (f & (8 - grain)) * 4;
  var codes = vec4u();
  var word = loadWord(f / 8);
  @unroll for (var i = 0u; i < words; i++) {
    let following = loadWord(f / 8 + i + 1);
    codes[i] = (word >> shift) | ((following << 1) << (31 - shift));
    word = following;
  }
  let inBlock = blockSize - (f & (blockSize - 1));
  let scale = select(0, loadScale(f / blockSize), !ragged || k < K + skew);
  let nextScale = select(0, loadScale(f / blockSize + 1), !ragged || k + inBlock < K + skew);
  return Chunk(codes, scale, word >> shift, nextScale, inBlock);
}

// With two scales in a chunk, none is left for later.
fn unscaled(chunk: Chunk, beside: u32, weight: u32) -> f32 {
  let j = weight + skewOf(beside);
  let scale = select(chunk.nextScale, chunk.scale, j < grain || j - j % grain < chunk.inBlock);
  return lookUp(select(chunk.moreCodes, chunk.codes[j / 8 % 4], j < chunkSize), j) * scale;
}

fn scaleOf(chunk: Chunk) -> f32 { return 1; }
{{- end}}
