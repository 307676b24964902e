// A thread for each element, and the fault that the test names.

{{include "walk.wgsl" "OFFSET=offsetB" "STRIDES=stridesB"}}
fn rounded(value: f32) -> f32 { return unpack2x16float(pack2x16float(vec2(value, 0))).x; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= count) { return; }
  let left = load_a(i);
  let right = load_b({{if eq .fault "broadcast-along-the-wrong-axis"}}i % b_count{{else}}offsetB(i){{end}});
{{- if eq .op "Add"}}
  store_c(i, left + right);
{{- else if eq .op "Sub"}}
  store_c(i, {{if eq .fault "swapped"}}right - left{{else}}left - right{{end}});
{{- else if eq .op "Mul"}}
  store_c(i, left * {{if eq .fault "float16-operand"}}rounded(right){{else}}right{{end}});
{{- else}}
  store_c(i, left / right{{if eq .fault "eight-ulps"}} * (1 + 0x1p-20){{end}});
{{- end}}
}
