// Right, with other roundings than plain has.

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i >= rows) { return; }
  var mean = 0.0;
  var squares = 0.0;
  for (var j = 0u; j < cols; j++) {
    let v = load_x(i * cols + j);
    let step = v - mean;
    mean += step / f32(j + 1);
    squares += step * (v - mean);
  }
  for (var j = 0u; j < cols; j++) { store_y(i * cols + j, (load_x(i * cols + j) - mean) / sqrt(squares / cols + 1e-5)); }
}
