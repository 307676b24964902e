// The compiler unrolls the inner loop, so lavapipe counts only the turns of the outer one.
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if (id.x >= groups.x) { return; }
  var sum = f32(extra);
  for (var i = 0u; i < x_count; i += run) {
    for (var j = 0u; j < run; j++) { sum += load_x(i + j); }
  }
  store_y(0, sum);
}
