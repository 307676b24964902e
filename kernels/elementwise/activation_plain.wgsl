// One thread for each element.

{{include "bound.wgsl"}}
{{include "activation.wgsl"}}
const TANH_ERROR = 1e-5;

// The twin of the bounds in activation.go.
fn bound(x: f32, y: f32) -> f32 {
{{- if eq .op "Sigmoid"}}
  return ((3 + 2 * min(abs(x), 200)) * (1 - y) + 3) * 2 * SINGLE_ROUNDING * y;
{{- else if eq .op "Tanh"}}
  return TANH_ERROR;
{{- else}}
  return abs(x) / 2 * (TANH_ERROR + 8 * SINGLE_ROUNDING);
{{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= count) { return; }
  let value = activate(vec4(load_x(i))).x;
  store_y(i, value);
  store_bound_y(i, bound(load_x(i), value));
}
