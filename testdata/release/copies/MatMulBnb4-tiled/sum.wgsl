// Adds up the parts that workgroups made of K, four outputs a thread.
// The parts' rows are padded to a multiple of four, so that they were stored four at a time whatever N is.

fn part(split: u32, i: u32) -> vec4f {
  if (N % 4 == 0) { return load4_parts(split * M * N + i); }
  let four = i + vec4u(0, 1, 2, 3);
  let at = (split * M + four / N) * paddedN + four % N;
  return vec4(load_parts(at.x), load_parts(at.y), load_parts(at.z), load_parts(at.w));
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = (groupIndex(group) * 128 + lane) * 4;
  if (i < yT_count) { store4_yT(i, vec4f(){{range .splits}} + part({{.}}, i){{end}}); }
}
