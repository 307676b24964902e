// A pool with one axis and steps of 1, a thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  var top = f32(lowest);
  var sum = 0.0;
  var count = 0.0;
  for (var tap = 0u; tap < taps; tap++) {
    let at = id.x % outPixels + tap - padsBefore[2];
    {{if ne .fault "pads-with-zeros"}}if (at >= inPixels) { continue; }{{end}}
    let value = select(0.0, load_x(id.x / outPixels * inPixels + min(at, inPixels - 1)), at < inPixels);
    top = max(top, value);
    sum += value;
    count += 1;
  }
  store_y(id.x, select(top, sum / count, averages));
}
