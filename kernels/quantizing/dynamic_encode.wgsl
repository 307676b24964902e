// Every workgroup joins the parts' reaches by itself, which saves a dispatch, or reads all of a small x. Then a thread makes four codes.

{{include "encode.wgsl"}}
{{include "reach.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var own = vec2f();
  @fold if (parts > 0) {
    own = reaches[lane % parts];
  } else if (blocks > 0) {
    own = reachInX(0, 1, lane);
  }
  let reach = reachOfAll(own);
  let divisor = select(1, quotient(reach.x + reach.y, 255), any(reach > vec2f()));
  let zero = encode(reach.x, divisor, 0);
  let first = (groupIndex(group) * workgroupSize + lane) * 4;
  if (first == 0) {
    store_scale(0, divisor);
    store_zeroPoint(0, zero);
  }
  @fold if (blocks > 0) {
    if (first >= x_count) { return; }
    var codes: vec4u;
    @unroll for (var n = 0u; n < 4; n++) { codes[n] = encode(load_x(min(first + n, x_count - 1)), divisor, f32(zero)); }
    store4_y(first, codes);
  }
}
