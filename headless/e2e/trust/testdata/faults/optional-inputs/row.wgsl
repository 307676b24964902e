// A thread for each column of one row.
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = {{if .readsBias}}load_biasT(id.x){{else}}0f{{end}};
  for (var k = 0u; k < K; k++) {
    let at = id.x * K + k;
    let zero = {{if .readsZeros}}f32(load_zeroPointsT(at / 32)){{else}}128f{{end}};
    sum += load_aT(k) * (f32(load_bT(at)) - zero) * load_scalesT(at / 32);
  }
  store_yT(id.x, sum);
}
