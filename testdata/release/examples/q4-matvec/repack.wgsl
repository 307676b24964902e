// Runs once, as a runtime does when it loads a model. One thread moves each block
// from [row, block] to [block, row], and the scales shrink to pairs of float16.

struct Params { rows: u32, blocks: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> weights: array<vec4u>;
@group(0) @binding(2) var<storage, read> scales: array<f32>;
@group(0) @binding(3) var<storage, read_write> columns: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> halfScales: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x;
  let block = id.y;
  if (row >= params.rows) { return; }
  let first = row * params.blocks;
  columns[block * params.rows + row] = weights[first + block];
  if (block % 2 == 0) {
    let pair = vec2(scales[first + block], scales[first + min(block + 1, params.blocks - 1)]);
    halfScales[block / 2 * params.rows + row] = pack2x16float(pair);
  }
}
