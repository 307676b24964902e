// Right, but for the fault that a constant asks for.

override wrong = 0xffffffffu;
override unwritten = 0xffffffffu;
override extra = 0u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let one = i32(id.x % cols) - i32(id.x / cols) == k;
  if (id.x < output_count + extra && id.x != unwritten) { store_output(id.x, output_type(one != (id.x == wrong))); }
}
