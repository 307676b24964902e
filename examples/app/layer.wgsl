// One thread sums one row.
@group(0) @binding(0) var<storage, read> input: array<f32>;
@group(0) @binding(1) var<storage, read> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> hidden: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = arrayLength(&input);
  var sum = 0.0;
  for (var k = 0u; k < size; k++) { sum += weights[id.x * size + k] * input[k]; }
  hidden[id.x] = sum * 0.125;
}
