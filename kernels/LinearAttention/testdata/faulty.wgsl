// The gated delta rule for one head, a thread for each column of the state, and the fault that the test names.

@compute @workgroup_size(Dv)
fn main(@builtin(local_invocation_index) column: u32) {
  var rows: array<f32, D>;
  for (var row = 0u; row < D; row++) { rows[row] = load_pastState(row * Dv + column); }
  for (var t = 0u; t < T; t++) {
    let kept = exp(load_decay(t));
    var recalled = 0.0;
    for (var row = 0u; row < D; row++) { recalled += rows[row] * load_key(t * D + row){{if ne .fault "recalls-before-decay"}} * kept{{end}}; }
    let change = load_beta(t) * (load_value(t * Dv + column) - recalled);
    var sum = 0.0;
    for (var row = 0u; row < D; row++) {
      let decayed = rows[row] * kept;
      rows[row] = decayed + load_key(t * D + row) * change;
      sum += load_query(t * D + row) * {{if eq .fault "reads-before-update"}}decayed{{else}}rows[row]{{end}};
    }
    store_output(t * Dv + column, scale * sum);
  }
  for (var row = 0u; row < D; row++) { store_presentState({{if eq .fault "transposed-state"}}column * D + row{{else}}row * Dv + column{{end}}, rows[row]); }
}
