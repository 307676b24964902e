// One thread for each element, which it locates in both operands axis by axis.

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 256 + lane;
  if (i >= count) { return; }
  var rest = i;
  var at = vec2u();
  for (var axis = axes - 1; axis >= 0; axis--) {
    at += rest % u32(shape[axis]) * vec2(u32(aStrides[axis]), u32(bStrides[axis]));
    rest /= u32(shape[axis]);
  }
  store_c(i, load_a(at.x) + load_b(at.y));
  store_bound_c(i, 0); // nothing beyond the rounding of the result
}
