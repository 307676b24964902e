// A thread for each element.

{{include "bound.wgsl"}}
{{include "scaling.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  let code = f32(load_x(i));
  let scaling = scalingOf(i);
  store_y(i, (code - scaling.y) * scaling.x);
  store_bound_y(i, sumBound((abs(code) + abs(scaling.y)) * abs(scaling.x), 1));
}
