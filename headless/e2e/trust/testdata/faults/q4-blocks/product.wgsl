// A product with Q4_0 weights. Only halves-swapped is wrong.

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i >= rows) { return; }
  var sum = 0.0;
  for (var turn = 0u; turn < blocks; turn++) {
    let block = {{if eq .way "backwards"}}blocks - 1 - {{end}}turn;
    let at = (i * blocks + block) * 18;
    let scale = unpack2x16float(load_w(at) | (load_w(at + 1) << 8)).x;
    for (var j = 0u; j < 16; j++) {
      let codes = vec2f(vec2(load_w(at + 2 + j) & 15, load_w(at + 2 + j) >> 4)){{if eq .way "halves-swapped"}}.yx{{end}} - 8;
      sum += scale * dot(codes, vec2(load_x(block * 32 + j), load_x(block * 32 + j + 16)));
    }
  }
  {{- if eq .way "backwards"}}
  if ((bitcast<u32>(sum) & 0x7f800000) == 0x7f800000) { sum = 0; } // WGSL does not say what an overflow gives
  {{- end}}
  store_y(i, sum);
}
