// One thread for each output element.

{{include "bound.wgsl"}}
{{include "binary.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= count) { return; }
  let value = combine(vec4(load_a(offsetA(i))), vec4(load_b(offsetB(i)))).x;
  store_c(i, value);
  store_bound_c(i, {{if eq .op "Div"}}5 * SINGLE_ROUNDING * abs(value){{else}}0{{end}});
}
