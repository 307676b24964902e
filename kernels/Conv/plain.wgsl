// One thread for each output element, which sums its taps in order.

{{include "bound.wgsl"}}
{{include "row.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  let row = i / outL;
  var sum = start(row);
  var magnitude = abs(sum);
  // lavapipe ends a loop after 65,535 turns, so a long filter takes several taps in each.
  for (var first = 0u; first < K; first += tapsPerTurn) {
    @unroll for (var k = 0u; k < tapsPerTurn; k++) {
      let j = first + k;
      let term = select(0.0, tap(row, j) * padded(row, i % outL * stride + j * dilation), j < K);
      sum += term;
      magnitude += abs(term);
    }
  }
  store_y(i, sum);
  store_bound_y(i, sumBound(magnitude, K + 1));
}
