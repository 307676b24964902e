// SiLU, in place. One thread takes one element.
@group(0) @binding(0) var<storage, read_write> hidden: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  hidden[id.x] /= 1.0 + exp(-hidden[id.x]);
}
