// The textbook's first transpose: it reads along rows, and so writes along columns.
@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let value = load_x(id.y * n + id.x);
  store_y(id.x * n + id.y, value);
}
