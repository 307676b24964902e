// y[n] is the sum over k of x[k] * (code[n, k] - 8) * scales[n, k / 32]. A byte
// holds two codes, the low half first. One thread sums each row.

{{include "bound.wgsl"}}
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let n = groupIndex(group) * 64 + lane;
  if (n >= N) { return; }
  var sum = 0.0;
  var magnitude = 0.0;
  for (var k = 0u; k < K; k++) {
    let code = (load_codes((n * K + k) / 2) >> (k % 2 * 4)) & 15;
    let term = load_x(k) * (f32(code) - 8) * load_scales(n * blocks + k / 32);
    sum += term;
    magnitude += abs(term);
  }
  store_y(n, sum);
  store_bound_y(n, sumBound(magnitude, K));
}
