// Softmax along the last axis, a thread for each row, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * width;
  var top = load_x(first);
  var sum = 1.0;
  for (var i = first + 1; i < first + width; i++) {
    let higher = max(top, load_x(i));
    sum = sum{{if ne .fault "no-rescaling"}} * exp(top - higher){{end}} + exp(load_x(i) - higher);
    top = higher;
  }
  {{if eq .fault "padding-in-the-sum"}}sum += exp(-top);{{end}}
  for (var i = first; i < first + width; i++) { store_y(i, exp(load_x(i) - top) / sum); }
}
