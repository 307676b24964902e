// One thread for each output element, which takes its taps in order. The bound is the twin of that in contract.go.

{{include "bound.wgsl"}}
{{include "pool.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  var pool = emptyPool;
  for (var tap = 0u; tap < taps; tap++) { pool = addTap(pool, i, tap); }
  store_y(i, resultOf(pool));
  let slack = sumBound(pool.magnitude, pool.count) + 5 * SINGLE_ROUNDING * abs(pool.sum);
  store_bound_y(i, select(EXACT, slack / max(pool.count, 1), averages));
}
