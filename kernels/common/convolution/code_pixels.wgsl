// As pixels.wgsl, for codes: a chunk is gathered from x, for four neighbouring pixels at four terms.

{{include "convolution/terms.wgsl" "K=terms"}}
// The padding becomes the zero point only when the codes are used, so that nothing waits for the loads before then.
struct Chunk { codes: array<vec4<x_type>, 4>, inside: array<vec4<bool>, 4> }

fn prepareWeights(lane: u32, batch: u32) { selectBatch(batch); }
const weightsNeedBarrier = false;

const columnShift = {{if eq .dtypes.x "int8"}}128{{else}}0{{end}};
fn zeroOfColumn(n: u32) -> i32 { return columnShift{{if .xZeroPoints}} + i32(load_xZeroPoint(0)){{end}}; }

fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  var chunk: Chunk;
  @unroll for (var term = 0u; term < 4; term++) {
    @unroll for (var i = 0u; i < 4; i++) {
      let source = inputOf(select(pixelAt(n + i), pixelAt(n) + vec3(0, 0, i), outputExtent.z % 4 == 0), min(4 * k + term, terms - 1));
      chunk.codes[term][i] = load_x(source.place);
      chunk.inside[term][i] = source.inside;
    }
  }
  return chunk;
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4i {
  var four: vec4i;
  @unroll for (var term = 0u; term < 4; term++) {
    four |= select(vec4(zeroOfColumn(0)), vec4i(chunk.codes[term]) + columnShift, chunk.inside[term]) << vec4(8 * term);
  }
  return four;
}

// Bytes are taken from their words as they are loaded, and pinning that would wait for them.
fn loadedBits(chunk: Chunk) -> vec4u { return vec4u(); }

fn scaleOf(chunk: Chunk) -> i32 { return 1; }
