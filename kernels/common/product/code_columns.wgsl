// For a weights.wgsl of codes: the matrix b, of `terms` rows. A chunk is a word of four columns from each
// of four rows. It is transposed as it is staged, to a word of four rows for each column.

const columnShift = {{if eq .dtypes.b "int8"}}128{{else}}0{{end}};
{{include "product/code_words.wgsl" "WORD_AT=wordOfB" "SOURCE=b" "COUNT=b_count" "LENGTH=N" "SHIFT=columnShift"}}
alias Chunk = vec4i;

fn prepareWeights(lane: u32, batch: u32) {}
const weightsNeedBarrier = false;

fn zeroOfColumn(n: u32) -> i32 { return columnShift{{if .bZeroPoints}} + i32(load_bZeroPoint(n % bZeroPoints)){{end}}; }

fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let at = (4 * k + vec4u(0, 1, 2, 3)) * N + n;
  return Chunk(wordOfB(at.x), wordOfB(at.y), wordOfB(at.z), wordOfB(at.w));
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4i {
  let rows = bitcast<vec4u>(chunk);
  let even = (rows.xz & vec2(0x00ff00ffu)) | ((rows.yw & vec2(0x00ff00ffu)) << vec2(8u));
  let odd = ((rows.xz >> vec2(8u)) & vec2(0x00ff00ffu)) | (rows.yw & vec2(0xff00ff00u));
  let low = vec2(even.x, odd.x);
  let high = vec2(even.y, odd.y);
  return bitcast<vec4i>(vec4((low & vec2(0xffffu)) | (high << vec2(16u)), (low >> vec2(16u)) | (high & vec2(0xffff0000u))));
}

fn loadedBits(chunk: Chunk) -> vec4u { return bitcast<vec4u>(chunk); }

fn scaleOf(chunk: Chunk) -> i32 { return 1; }
