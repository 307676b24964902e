// A thread for four codes, which it stores at once.

{{include "encode.wgsl"}}
{{include "scaling.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (groupIndex(group) * workgroupSize + lane) * 4;
  if (first >= y_count) { return; }
  var codes: vec4<y_type>;
  @unroll for (var n = 0u; n < 4; n++) {
    let i = min(first + n, y_count - 1);
    let scaling = scalingOf(i);
    codes[n] = encode(load_x(i), scaling.x, scaling.y);
  }
  store4_y(first, codes);
}
