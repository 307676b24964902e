// One thread for each element.

{{include "float_bound.wgsl"}}
{{include "activation.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= count) { return; }
  let value = activate(vec4(load_x(i))).x;
  store_y(i, value);
  store_bound_y(i, floatBound(load_x(i), 0, value));
}
