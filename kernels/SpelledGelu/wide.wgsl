// A thread for four elements. The constants are read as they stand, since a model may have others than GELU's.

{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
fn stepOf(values: vec4f) -> vec4f {
{{- if eq .curve "erf"}}
  return erf4(values / load_root(0));
{{- else if eq .curve "erf-of-product"}}
  return erf4(values * load_slope(0));
{{- else}}
  let cube = {{if eq .curve "tanh"}}power4(values, vec4(f32(load_exponent(0)))){{else}}values * values * values{{end}};
  return tanh4((values + cube * load_cubeFactor(0)) * load_slope(0));
{{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = (groupIndex(group) * workgroupSize + lane) * 4;
  if (i >= y_count) { return; }
  let values = load4_x(i);
  store4_y(i, values * load_half(0) * (stepOf(values) + load_one(0)));
}
