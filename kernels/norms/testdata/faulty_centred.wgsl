// LayerNormalization, a thread for each row, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * width;
  var sums = vec2f();
  for (var i = first; i < first + width; i++) { sums += vec2(load_x(i), load_x(i) * load_x(i)); }
  let average = sums.x / width;
  var squares = 0.0;
  for (var i = first; i < first + width; i++) { squares += (load_x(i) - average) * (load_x(i) - average); }
  {{if eq .fault "variance-from-one-pass"}}squares = sums.y - sums.x * average;{{end}}
  let inverse = inverseSqrt(squares / (width{{if eq .fault "sample-variance"}} - 1{{end}}) + epsilon);
  for (var i = first; i < first + width; i++) { store_y(i, (load_x(i) - average) * inverse * load_scale(i % width) + load_shift(i % width)); }
}
