// One thread for each row. After repack.wgsl neighbouring threads read
// neighbouring 16 bytes, and no sums need to be joined.
//
// A float16 scale is off by up to 2^-10 of itself. That is 849 times the bound of
// the shortest sum, (8 + 2 * sqrt(32)) * 2^-24, hence the manifest's "accuracy".

struct Params { rows: u32, blocks: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> activations: array<vec4f>;
@group(0) @binding(2) var<storage, read> columns: array<vec4u>;
@group(0) @binding(3) var<storage, read> halfScales: array<u32>;
@group(0) @binding(4) var<storage, read_write> result: array<f32>;

fn decode(bits: u32) -> vec4f { return vec4f((vec4(bits) >> vec4u(0, 4, 8, 12)) & vec4(15u)) - 8; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x;
  if (row >= params.rows) { return; }
  var sum = 0.0;
  for (var block = 0u; block < params.blocks; block++) {
    let words = columns[block * params.rows + row];
    var part = 0.0;
    for (var w = 0u; w < 4; w++) {
      let at = 8 * block + 2 * w;
      part += dot(activations[at], decode(words[w])) + dot(activations[at + 1], decode(words[w] >> 16));
    }
    sum += part * unpack2x16float(halfScales[block / 2 * params.rows + row])[block % 2];
  }
  result[row] = sum;
}
