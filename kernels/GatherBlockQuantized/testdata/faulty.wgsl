// A gather of 4-bit rows with zero points, a thread for each element, and the fault that the test names.

fn nibble(byte: u32, i: u32) -> f32 {
  return f32((byte >> ({{if eq .fault "high-nibble-first"}}4 - i % 2 * 4{{else}}i % 2 * 4{{end}})) & 15);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= outputT_count) { return; }
  var index = index_indicesT(i / cols);
{{- if ne .fault "negative-index-not-wrapped"}}
  if (index < 0) { index += rows; }
{{- end}}
{{- if eq .fault "index-clamped"}}
  index = clamp(index, 0, rows - 1);
{{- end}}
  var value = 0.0;
  if (index >= 0 && index < rows) {
    let at = u32(index) * cols + i % cols;
    let block = i % cols / blockSize;
    let zero = u32(index) * {{if eq .fault "zero-points-unpadded"}}blocks{{else}}zeroStride{{end}} + block;
    value = (nibble(load_dataT(at / 2), at) - nibble(load_zeroPointsT(zero / 2), zero)) * load_scalesT(u32(index) * blocks + block);
  }
  store_outputT(i, value);
}
