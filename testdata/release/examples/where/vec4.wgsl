// One thread for four neighbouring elements, so that memory moves 16 bytes at a time.

{{include "fetch.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = 4 * (groupIndex(group) * workgroupSize + lane);
  if (i < count) { store4_output(i, select(fetch_y(i), fetch_x(i), fetch_condition(i) != vec4u())); }
}
