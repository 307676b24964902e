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
const swapped = select(grain % 2, 0u, aligned);

// The code book's entries for the codes at four places in their words. An address takes two instructions, a shift and a mask,
// if written just so. Chrome clamps an index unless it can tell its range, which it can of a remainder but not of a mask.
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
{{if .aligned -}}
// Past the end of K, where A is zero, it reads the column's last chunk again.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let i = columnWithin(n + beside) * (K / chunkSize) + select(k / chunkSize, min(k / chunkSize, K / chunkSize - 1), ragged);
  return Chunk(vec4u(bT[i]{{if eq .words 2}}, 0, 0{{end}}), load_absmaxT(i / (blockSize / chunkSize)));
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f { return lookUp(vec4(chunk.codes[first >> 3]), first + vec4u(0, 1, 2, 3)); }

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
fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f {
  let j = first + skewOf(beside) + vec4u(0, 1, 2, 3);
  let following = select(chunk.moreCodes, chunk.codes[((first >> 3) + 1) & 3], (first >> 3) + 1 < words);
  let codes = select(vec4(following), vec4(chunk.codes[first >> 3]), (j >> vec4(3)) == vec4(first >> 3));
  let inFirstBlock = (j < vec4(grain)) | ((j & vec4(~(grain - 1))) < vec4(chunk.inBlock));
  return lookUp(codes, j) * select(vec4(chunk.nextScale), vec4(chunk.scale), inFirstBlock);
}

fn scaleOf(chunk: Chunk) -> f32 { return 1; }
{{- end}}
