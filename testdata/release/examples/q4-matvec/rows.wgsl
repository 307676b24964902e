// LANES threads share a row. Each takes every LANES-th block of 32 weights, so
// neighbours read neighbouring 16 bytes, and their sums meet in workgroup memory.
// Nothing here comes from wgslbench: an application can use the file as it is.

struct Params { rows: u32, blocks: u32, zeroPoint: f32 }

@group(0) @binding(0) var<storage, read> activations: array<vec4f>;
@group(0) @binding(1) var<storage, read> weights: array<vec4u>;
@group(0) @binding(2) var<storage, read> scales: array<f32>;
@group(0) @binding(3) var<storage, read_write> result: array<f32>;
@group(1) @binding(0) var<uniform> params: Params;

const THREADS = 128u;
override LANES: u32 = 32;

var<workgroup> sums: array<f32, THREADS>;

fn decode(bits: u32) -> vec4f { return vec4f((vec4(bits) >> vec4u(0, 4, 8, 12)) & vec4(15u)) - params.zeroPoint; }

@compute @workgroup_size(THREADS)
fn matvec(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = id.x / LANES;
  let lane = id.x % LANES;
  var sum = 0.0;
  for (var block = lane; block < params.blocks && row < params.rows; block += LANES) {
    let words = weights[row * params.blocks + block];
    var part = 0.0;
    for (var w = 0u; w < 4; w++) {
      let at = 8 * block + 2 * w;
      part += dot(activations[at], decode(words[w])) + dot(activations[at + 1], decode(words[w] >> 16));
    }
    sum += part * scales[row * params.blocks + block];
  }
  sums[thread] = sum;
  for (var half = LANES / 2; half > 0; half /= 2) {
    workgroupBarrier();
    if (lane < half) { sums[thread] += sums[thread + half]; }
  }
  if (lane == 0 && row < params.rows) { result[row] = sums[thread]; }
}
