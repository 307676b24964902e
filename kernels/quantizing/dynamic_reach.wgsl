// Each of `parts` workgroups finds the reach of its share of x.

{{include "reach.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let reach = reachOfAll(reachInX(group.x, parts, lane));
  if (lane == 0) { reaches[group.x] = reach; }
}
