{{include "addend.wgsl"}}
fn storeOutput(row: u32, n: u32, sums: vec4f) {
  var values = alpha * sums;
  @unroll for (var i = 0u; i < select(0, 4, addsC); i++) { values[i] += addend(row, min(n + i, N - 1)); }
  store4Until_y(row * N + n, values, (row + 1) * N);
}
