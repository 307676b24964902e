// Rounds each row to 255 levels of its largest magnitude, and scales it back.
@compute @workgroup_size(cols)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var top = f32(least);
  for (var c = 0u; c < cols; c++) { top = max(top, abs(load_x(id.x / cols * cols + c))); }
  let stepSize = top / 127;
  store_y(id.x, round(load_x(id.x) / stepSize) * stepSize);
}
