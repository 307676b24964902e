@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 256 + lane;
  if (i < y_count) { store_y(i, load_x(i) / (1 + exp(min(-load_x(i), 80)))); }
}
