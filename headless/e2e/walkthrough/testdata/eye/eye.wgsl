// Written for no harness: odd slots, a uniform, overrides by name and by id, and arrayLength.

struct Params { shape: vec2u, k: i32 }

@binding(2) @group(1) var<uniform> params: Params;
@group(0) @binding(5)
var<storage, read_write> eye: array<f32>;

@id(7) override threads: u32 = 1;
override one: f32 = 0;

@compute @workgroup_size(threads)
fn fill(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&eye)) { eye[id.x] = select(0, one, i32(id.x % params.shape.y) - i32(id.x / params.shape.y) == params.k); }
}
