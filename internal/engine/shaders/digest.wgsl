// Sums two hashes of each word and its place. Each hash is one-to-one, so a
// change to a single word always shows; sums do not depend on thread order.

struct Params { words: u32, lastMask: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<u32>;
@group(0) @binding(2) var<storage, read_write> digest: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var sums = vec2u();
  for (var w = id.x; w < params.words; w += groups.x * 256) {
    var h = (data[w] & select(0xffffffffu, params.lastMask, w == params.words - 1)) + w * 0x9e3779b9u;
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h ^= h >> 13;
    sums += vec2(h, ((h * 0xc2b2ae35u) >> 15) ^ (h * 0x27d4eb2fu));
  }
  atomicAdd(&digest[0], sums.x);
  atomicAdd(&digest[1], sums.y);
}
