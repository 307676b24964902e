// One thread for each output element.

{{include "float_bound.wgsl"}}
{{include "binary.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= count) { return; }
  let left = load_a(offsetA(i));
  let right = f32(load_b(offsetB(i))); // an exponent can be an integer
  let value = combine(vec4(left), vec4(right)).x;
  store_c(i, value);
  store_bound_c(i, floatBound(left, right, value));
}
