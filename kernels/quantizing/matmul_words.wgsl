// words.wgsl for MatMulInteger. Four words of b are transposed, to give four steps of four columns.

const aShift = {{if eq .dtypes.a "int8"}}128u{{else}}0u{{end}};
const bShift = {{if eq .dtypes.b "int8"}}128u{{else}}0u{{end}};

fn selectBatch(batch: u32) {}
fn zeroOfRow(batch: u32, row: u32) -> u32 { return aShift{{if .aZeroPoints}} + u32(load_aZeroPoint(row % aZeroPoints)){{end}}; }
fn zeroOfColumn(column: u32) -> u32 { return bShift{{if .bZeroPoints}} + u32(load_bZeroPoint(column % bZeroPoints)){{end}}; }
fn wordOfRow(row: u32, word: u32) -> u32 { return a[row * (K / 4) + word] ^ (aShift * ONES); }

fn transposed(words: vec4u) -> vec4u {
  let even = (words.xz & vec2(0x00ff00ffu)) | ((words.yw & vec2(0x00ff00ffu)) << vec2(8u));
  let odd = ((words.xz >> vec2(8u)) & vec2(0x00ff00ffu)) | (words.yw & vec2(0xff00ff00u));
  let low = vec2(even.x, odd.x);
  let high = vec2(even.y, odd.y);
  return vec4((low & vec2(0xffffu)) | (high << vec2(16u)), (low >> vec2(16u)) | (high & vec2(0xffff0000u)));
}

fn wordsOfColumns(column: u32, word: u32) -> vec4u {
  let at = (4 * word + vec4u(0, 1, 2, 3)) * (N / 4) + min(column, N - 4) / 4;
  return transposed(vec4(b[at.x], b[at.y], b[at.z], b[at.w]) ^ vec4(bShift * ONES));
}

{{include "words.wgsl"}}
