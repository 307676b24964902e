// One thread for each element of the present state. With a state window, slot
// j holds the state as it was stateWindow - 1 - j steps before the end.

{{include "layout.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= presentStateT_count) { return; }
  let at = locate(i, P);
  let consumed = L - slots + i32(at.batch / B) + 1;
  var value = 0.0;
  if (stateWindow == 0 || consumed >= 1) { value = history(at.batch % B, at.channel, u32(consumed) + at.step); }
  store_presentStateT(i, value);
}
