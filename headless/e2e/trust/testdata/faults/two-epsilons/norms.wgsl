// A thread for each row.
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let start = id.x * width;
  var squares = vec2f();
  for (var i = 0u; i < width; i++) {
    let both = load_x(start + i) * vec2(1, load_first(i));
    squares += both * both / width;
  }
  let firstFactor = inverseSqrt(squares.x + inner);
  let factor = firstFactor * inverseSqrt(squares.y * firstFactor * firstFactor + outer);
  for (var i = 0u; i < width; i++) { store_y(start + i, load_x(start + i) * factor * load_first(i) * load_second(i)); }
}
