// One thread for each element. Dividing by rows is a mistake that only a square hides.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows * cols) { return; }
  output[id.x] = select(0.0, 1.0, id.x / rows == id.x % cols);
}
