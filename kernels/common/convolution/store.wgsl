// Stores four neighbouring pixels of a channel, up to pixel `end`. The folder's output.wgsl
// has `finish`, which gets them with their bias and their places in y.
fn storeUntil(channel: u32, n: u32, sums: vec4f, end: u32) {
  let biased = sums{{if .hasBias}} + load_bias(channel % (groups * M)){{end}};
  store4Until_y(channel * N + n, finish(biased, channel * N + min(n + vec4u(0, 1, 2, 3), vec4(end - 1))), channel * N + end);
}

fn storeOutput(row: u32, n: u32, sums: vec4f) { storeUntil(row, n, sums, N); }
