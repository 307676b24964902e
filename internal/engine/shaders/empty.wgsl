// Does nothing, but may write, so that each dispatch must wait for the last as a kernel's does.

@group(0) @binding(0) var<storage, read_write> sink: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x == 1) { sink[0] = 1; }
}
