// A float32 identity matrix of up to 64 elements, after as much idle work as the variant asks for.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var hash = id.x;
  for (var spin = 0u; spin < u32(spins); spin++) { hash = (hash ^ (hash >> 7u)) * 2654435761u + spin; }
  if (id.x < rows * cols || hash == 0xffffffffu) {
    output[id.x % (rows * cols)] = select(0.0, f32(one), id.x / cols == id.x % cols);
  }
}
