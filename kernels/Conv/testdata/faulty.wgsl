// A thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  let row = id.x / outL;
  var sum = 0.0;
  for (var j = 0u; j < K; j++) {
    let t = id.x % outL + j - padBefore;
    let tap = load_w(row % C * K + {{if eq .fault "reversed-taps"}}K - 1 - j{{else}}j{{end}});
    if ({{if eq .fault "pads-with-the-row-before"}}row > 0 || {{end}}t < L) { sum += tap * load_x(row * L + t); }
  }
  store_y(id.x, sum);
}
