// Rounding each product to float16 is right. Adding as few as four of them in float16 is not.

fn half(x: f32) -> f32 { return bitcast<f32>((bitcast<u32>(x) + 0x1000) & 0xffffe000); }

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i >= N) { return; }
  var sum = 0.0;
  for (var first = 0u; first < K; first += 4) {
    var part = 0.0;
    for (var k = first; k < first + 4; k++) {
      let code = (load_bT((i * K + k) / 2) >> (k % 2 * 4)) & 15;
      part += half(load_aT(k) * half((f32(code) - 8) * load_scalesT((i * K + k) / 32)));
      {{- if eq .way "fours-in-f16"}}
      part = half(part);
      {{- end}}
    }
    sum += part;
  }
  store_yT(i, sum);
}
