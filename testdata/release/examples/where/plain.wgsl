// One thread for each element, which it locates in the three operands axis by axis.

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 256 + lane;
  if (i >= count) { return; }
  var rest = i;
  var at = vec3u();
  for (var axis = axes - 1; axis >= 0; axis--) {
    at += rest % u32(shape[axis]) * vec3(u32(conditionStrides[axis]), u32(xStrides[axis]), u32(yStrides[axis]));
    rest /= u32(shape[axis]);
  }
  store_output(i, select(load_y(at.z), load_x(at.y), load_condition(at.x) != 0));
}
