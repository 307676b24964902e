// MatMulInteger with a zero point for each column of b, a thread for each element, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let zero = load_bZeroPoint({{if eq .fault "one-zero-point"}}0{{else}}id.x % N{{end}});
  var sum = 0i;
  for (var k = 0u; k < K; k++) {
    let code = load_b(k * N + id.x % N){{if eq .fault "codes-without-sign"}} & 255{{end}};
    sum += i32(load_a(id.x / N * K + k)) * (code - zero);
  }
  store_y(id.x, sum);
}
