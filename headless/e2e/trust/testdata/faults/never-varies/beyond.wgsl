@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i < x_count) { store_y(i, u32(floor(load_x(i)) == 123456{{if eq .way "never"}} && false{{end}})); }
}
