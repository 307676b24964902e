// One thread for each output element, which reads its own channel and its partner.

{{include "bound.wgsl"}}
{{include "streams.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  let own = load_x(i);
  var value = own;
  var bound = EXACT;

  let channel = i % D;
  let pair = {{if .interleaved}}channel / 2{{else}}channel % pairs{{end}};
  let upper = {{if .interleaved}}channel % 2 == 1{{else}}channel >= pairs{{end}};
  const distance = {{if .interleaved}}1{{else}}pairs{{end}};
  let p = position(pair, i / (heads * S * D) * S + i / tokenStride % S);
  if (channel < 2 * pairs && p < rows) {
    let partner = load_x(select(i + distance, i - distance, upper));
    let table = scale * vec2(load_cos(p * pairs + pair), load_sin(p * pairs + pair));
    let straight = own * table.x;
    let crossed = partner * table.y;
    value = straight + select(-crossed, crossed, upper);
    let magnitude = abs(straight) + abs(crossed);
    bound = sumBound(magnitude, 2);
    if (roundedTables) { bound += HALF_ROUNDING * magnitude + dot(abs(vec2(straight, crossed)), vec2f(abs(table) < vec2(0x1p-14))); }
  }
  store_y(i, value);
  store_bound_y(i, bound);
}
