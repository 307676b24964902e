// Resize along the second of two axes, with places in float32, and the fault that the test names.

fn inputAt(row: u32, column: f32) -> f32 { return load_x(row * inputSize[1] + u32(clamp(column, 0, inputSize[1] - 1))); }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  let row = id.x / outputSize[1];
  let place = (f32(id.x % outputSize[1]) + 0.5) * (f32(inputSize[1]) / outputSize[1]) - 0.5;
  @fold if (nearest) {
    store_y(id.x, inputAt(row, {{if eq .fault "ties-round-up"}}floor(place + 0.5){{else}}ceil(place - 0.5){{end}}));
  } else {
    let weight = {{if eq .fault "float16-weights"}}quantizeToF16{{end}}(fract(place));
    store_y(id.x, mix(inputAt(row, floor(place)), inputAt(row, floor(place) + 1), weight));
  }
}
