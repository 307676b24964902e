// For the fast products, the "weights" are the inputs that each pixel meets. That matrix is never stored:
// a chunk is gathered from x, for neighbouring pixels at one step of K.

{{include "convolution/terms.wgsl"}}
// The padding is made zero only when the values are used, so that nothing waits for the loads before then.
struct Chunk { values: array<vec4f, chunkSize / 4>, inside: array<vec4<bool>, chunkSize / 4> }

fn prepareWeights(lane: u32, batch: u32) { selectBatch(batch); }
const weightsNeedBarrier = false;

// Past the end of K the values are zero, as A is. Past N they reach only sums that are not stored.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let step = select(k, min(k, K - 1), ragged);
  let inK = !ragged || k < K;
  var chunk: Chunk;
  @unroll for (var q = 0u; q < chunkSize / 4; q++) {
    let first = n + beside + 4 * q;
    if (pointwise) {
      chunk.values[q] = load4_x(firstInput + step * N + select(min(first, N - 4), first, N % tileN == 0));
      chunk.inside[q] = vec4(inK);
    } else {
      @unroll for (var i = 0u; i < 4; i++) {
        let source = inputOf(select(pixelAt(first + i), pixelAt(first) + vec3(0, 0, i), outputExtent.z % 4 == 0), step);
        chunk.values[q][i] = load_x(source.place);
        chunk.inside[q][i] = source.inside && inK;
      }
    }
  }
  return chunk;
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f { return select(vec4f(), chunk.values[first / 4], chunk.inside[first / 4]); }

// float16 values are converted as they are loaded, and pinning that would wait for them.
fn loadedBits(chunk: Chunk) -> vec4u { return select(bitcast<vec4u>(chunk.values[0]), vec4u(), float16); }

fn scaleOf(chunk: Chunk) -> f32 { return 1; }
{{if .onMatrixUnits}}
fn halfWeights(chunk: Chunk) -> Halves { return roundedWeights(chunk); }
{{end -}}
