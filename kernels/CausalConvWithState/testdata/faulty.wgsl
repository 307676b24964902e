// A convolution with state and SiLU, a thread for each channel, and the fault that the test names.

fn history(row: u32, i: u32) -> f32 {
  if (i >= P) { return load_inputT(row * L + i - P); }
  return {{if eq .fault "state-ignored"}}0{{else}}load_pastStateT(row * P + i){{end}};
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x;
  if (row >= B * C) { return; }
  for (var t = 0u; t < L; t++) {
    var z = 0.0;
    for (var j = 0u; j < K; j++) {
      z += load_weightT(row % C * K + {{if eq .fault "filter-flipped"}}K - 1 - {{end}}j) * history(row, t + j);
    }
    store_outputT(row * L + t, z / (1 + exp(-z{{if eq .fault "rough-silu"}} * 1.0001{{end}})));
  }
  for (var i = 0u; i < P; i++) {
    store_presentStateT(row * P + i, history(row, L + i{{if eq .fault "stale-state"}} - 1{{end}}));
  }
{{- if eq .fault "writes-to-input"}}
  store_pastStateT(row * P, 0);
{{- else if eq .fault "writes-past-input"}}
  store_pastStateT(pastStateT_count + 1, 0);
{{- end}}
}
