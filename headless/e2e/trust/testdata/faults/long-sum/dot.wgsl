// One running sum for each element.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var k = 0u; k < K; k++) {
    sum += {{if eq .way "cut"}}quantizeToF16{{end}}(load_a(id.x / N * K + k)) * load_b(id.x % N * K + k);
    {{if eq .way "half"}}sum = quantizeToF16(sum);{{end}}
  }
  store_c(id.x, sum);
}
