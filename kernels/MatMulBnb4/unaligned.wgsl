// Chunks for any K. Columns then start within a word, and a chunk can reach into a second block.

struct Chunk {
  codes: vec4u,
  scale: f32,
  moreCodes: u32,
  nextScale: f32,
  inBlock: u32, // weights before the next block begins
}

// Each load starts at a multiple of `grain` weights, so the scale can change only there.
const grain = 1u << min(3, countTrailingZeros(u32(ownColumns * K)));

// If a load can start within a byte, its halves are swapped, so that codes shift as one number.
const swapped = grain % 2;

fn loadWord(i: u32) -> u32 {
  let word = bT[min(i, (N * K - 1) / 8)];
  return select(word, ((word & 0x0f0f0f0f) << 4) | ((word >> 4) & 0x0f0f0f0f), swapped == 1);
}

fn scaleWithin(block: u32) -> f32 { return valueOf(loadScale(min(block, (N * K - 1) / blockSize))); }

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
  let scale = select(0, scaleWithin(f / blockSize), !ragged || k < K + skew);
  let nextScale = select(0, scaleWithin(f / blockSize + 1), !ragged || k + inBlock < K + skew);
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

// All that was loaded has been worked on, and pinning that would wait for it.
fn loadedBits(chunk: Chunk) -> vec4u { return vec4u(); }
