// One thread for each word of the output.

{{include "bound.wgsl"}}
{{include "cast.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const perWord = 4 / toBytes;
  let w = groupIndex(group) * workgroupSize + lane;
  if (w * perWord >= count) { return; }
  if (fromBytes > toBytes) {
    y[w] = narrowPair(vec2(x[2 * w], x[min(2 * w + 1, count - 1)]));
  } else if (fromBytes < toBytes) {
    y[w] = widenPair(x[w / 2])[w % 2];
  } else {
    y[w] = x[w];
  }
  for (var i = w * perWord; i < min((w + 1) * perWord, count); i++) { store_bound_y(i, select(EXACT, 0.0, fromBytes > toBytes)); }
}
