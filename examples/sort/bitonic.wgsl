// One pass of a bitonic sort, with a thread for each pair of keys. A stage's first pass pairs each key with its mirror
// image, so every pair is put in ascending order. Keys past the end count as the largest, and any length works.

struct Pass { n: u32, distance: u32, mirrored: u32 }

@group(0) @binding(0) var<uniform> current: Pass;
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let low = 2 * id.x - id.x % current.distance;
  let high = low ^ select(current.distance, 2 * current.distance - 1, current.mirrored != 0);
  if (high >= current.n) { return; }
  let a = keys[low];
  let b = keys[high];
  keys[low] = min(a, b);
  keys[high] = max(a, b);
}
