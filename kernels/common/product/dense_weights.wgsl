// For a weights.wgsl of floats: the matrix that begins at firstB in b. A chunk is 16 bytes of one of its rows, which may run along K.

const rowOfB = select(N, K, alongK);
{{include "product/words.wgsl" "loadWords=loadWordsOfB" "source=b" "count=b_count" "rowLength=rowOfB"}}
alias Chunk = vec4u;

const weightsNeedBarrier = false;

// Past the end of K the weights are zero, as A is. Past N they reach only sums that are not stored.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  @fold if (alongK) {
    const perWord = chunkSize / 4;
    let words = loadWordsOfB(firstB + columnWithin(n + beside) * K, k, ragged);
    let ks = k + vec4u(0, 1, 2, 3) * perWord;
    let inside = select(vec4u(), vec4(0xffff), ks < vec4(K)) | select(vec4u(), vec4(0xffff0000), ks + (perWord - 1) < vec4(K));
    return select(words, words & inside, ragged);
  } else {
    let words = loadWordsOfB(firstB + select(k, min(k, K - 1), ragged) * N, n + beside, N % tileN != 0);
    return select(Chunk(), words, !ragged || k < K);
  }
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f {
  if (!float16) { return bitcast<vec4f>(chunk); }
  let pairs = select(chunk.xy, chunk.zw, first > 0);
  return vec4(unpack2x16float(pairs.x), unpack2x16float(pairs.y));
}

// Rows that start within a word are shifted as they are loaded, and pinning that would wait for them.
fn loadedBits(chunk: Chunk) -> vec4u { return select(chunk, vec4u(), float16 && rowOfB % 2 == 1); }

fn scaleOf(chunk: Chunk) -> f32 { return 1; }
{{if .onMatrixUnits}}
fn halfWeights(chunk: Chunk) -> Halves { return Halves(chunk); }
{{end -}}
