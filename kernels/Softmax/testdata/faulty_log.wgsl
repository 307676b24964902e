// LogSoftmax along the last axis, a thread for each row, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * width;
  var top = load_x(first);
  for (var i = first; i < first + width; i++) { top = max(top, load_x(i)); }
  var sum = 0.0;
  for (var i = first; i < first + width; i++) { sum += exp(load_x(i) - top); }
  for (var i = first; i < first + width; i++) {
    store_y(i, {{if eq .fault "logarithm-of-softmax"}}log(exp(load_x(i) - top) / sum){{else}}load_x(i) - top - log(sum){{end}});
  }
}
