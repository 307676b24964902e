// Conv with one or two axes and steps of 1, a thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  let channel = id.x / N;
  var sum = 0.0;
  for (var k = 0u; k < K; k++) {
    let plane = {{if ne .fault "first-group-only"}}channel / M * (K / taps) + {{end}}k / taps;
    let row = id.x % N / outL + k % taps / windowSize[2] - padsBefore[1];
    let column = id.x % outL + k % windowSize[2] - padBefore;
    let weight = load_w(channel % (groups * M) * K + {{if eq .fault "reversed-taps"}}K - 1 - k{{else}}k{{end}});
    if (row < inputSize[1] && ({{if eq .fault "pads-with-the-row-before"}}plane > 0 || {{end}}column < L)) {
      sum += weight * load_x(plane * inPixels + row * L + column);
    }
  }
  store_y(id.x, sum);
}
