// One thread for each output element, which takes its taps in order. The bound is the twin of that in reference.go.

{{include "bound.wgsl"}}
{{include "taps.wgsl" "EXTRA=1"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  @fold if (spanned == 1) {
    store_y(i, load_x(tapOf(i, 0).place));
    store_bound_y(i, EXACT);
  } else {
    var sum = vec2f(); // the terms, and their magnitudes
    var weights = 0.0;
    var magnitude = 0.0;
    for (var n = 0u; n < spanned; n++) {
      let tap = tapOf(i, n);
      let value = load_x(tap.place);
      sum += vec2(tap.weight * value, abs(tap.weight * value));
      weights += tap.weight;
      magnitude += abs(value);
    }
    let fromWeights = tapOf(i, 0).roundings * SINGLE_ROUNDING * (magnitude + spanned * abs(sum.x / weights));
    store_y(i, sum.x / weights);
    store_bound_y(i, (sumBound(sum.y, spanned) + fromWeights) / weights);
  }
}
