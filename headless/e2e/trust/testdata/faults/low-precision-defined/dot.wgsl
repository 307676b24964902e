// Only tf32 is wrong: it rounds an operand to 11 bits.

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) row: u32) {
  var sum = 0.0;
  var magnitude = 0.0;
  for (var turn = 0u; turn < K; turn++) {
    let k = {{if eq .way "backwards"}}K - 1 - {{end}}turn;
    let bits = bitcast<u32>(load_x(k));
    let term = bitcast<f32>({{if eq .way "tf32"}}(bits + 0x1000) & 0xffffe000{{else}}bits{{end}}) * load_w(row * K + k);
    sum += term;
    magnitude += abs(term);
  }
  store_y(row, sum);
  store_bound_y(row, (8 + 2 * sqrt(f32(K))) * 0x1p-24 * magnitude);
}
