// One thread for each output element. Its taps are written out with no branch, so all its loads are in flight at once.

{{include "pool.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  var pool = emptyPool;
  @unroll for (var tap = 0u; tap < taps; tap++) { pool = addTap(pool, i, tap); }
  store_y(i, resultOf(pool));
}
