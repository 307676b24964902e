// Each of `parts` workgroups finds the reach of its share of x.

{{include "reach.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var own = vec2f();
  for (var first = group.x * workgroupSize * 4 + lane; first < x_count; first += parts * workgroupSize * 4) {
    @unroll for (var n = 0u; n < 4; n++) { own = max(own, vec2(-1, 1) * load_x(min(first + n * workgroupSize, x_count - 1))); }
  }
  let reach = reachOfAll(own, lane);
  if (lane == 0) { reaches[group.x] = reach; }
}
