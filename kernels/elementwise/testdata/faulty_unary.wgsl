// A thread for each element, and the fault that the test names. Without one, it uses WGSL's own functions.

{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= count) { return; }
  let v = load_x(id.x);
{{- if eq .fault "hard-sigmoid"}}
  let result = saturate(v / 6 + 0.5);
{{- else if eq .op "Sigmoid"}}
  let result = 1 / (1 + exp(-v));
{{- else if eq .fault "rational-tanh"}}
  let result = v * (945 + v * v * (105 + v * v)) / (945 + v * v * (420 + 15 * v * v));
{{- else if eq .op "Tanh"}}
  let result = tanh(v);
{{- else if eq .fault "erf-by-tanh"}}
  let result = tanh(1.1283791671 * v + 0.1027813 * v * v * v);
{{- else if eq .op "Erf"}}
  let result = erf4(vec4(v)).x;
{{- else if eq .op "Sqrt"}}
  let result = sqrt(v){{if eq .fault "sixteen-ulps"}} * (1 + 0x1p-19){{end}};
{{- else if eq .op "Round"}}
  let result = {{if eq .fault "halves-up"}}floor(v + 0.5){{else}}round(v){{end}};
{{- else if eq .fault "other-form"}}
  let result = geluErf4(vec4(v)).x;
{{- else if eq .op "Gelu"}}
  let result = v / 2 * (1 + tanh(0.7978845608 * (v + 0.044715 * v * v * v)));
{{- else}}
  let result = {{if eq .fault "through-bfloat16"}}bitcast<f32>(bitcast<u32>(v) & 0xffff0000){{else}}v{{end}};
{{- end}}
  store_y(id.x, result);
}
