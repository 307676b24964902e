// One thread for four neighbouring elements. ONNX Runtime says what they should be, so there is no plain variant.

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = 4 * (groupIndex(group) * 256 + lane);
  if (i >= count) { return; }
  let value = load4_x(i);
  store4_y(i, select(alpha * (exp(min(value, vec4(0))) - 1), value, value > vec4(0)));
}
