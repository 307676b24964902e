// One workgroup for each row. Its threads add up the powers, and then read the row again to write it.
// The bound is the twin of that in lp.go.

{{include "bound.wgsl"}}
{{include "lp_factor.wgsl"}}
var<workgroup> sums: array<f32, workgroupSize>;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group);
  if (row >= rows) { return; }
  let first = row / inner * width * inner + row % inner;
  var own = 0.0;
  for (var column = lane; column < width; column += workgroupSize) {
    let value = load_x(first + column * inner);
    own += select(abs(value), value * value, power == 2);
  }
  sums[lane] = own;
  workgroupBarrier();
  var sum = 0.0;
  for (var thread = 0u; thread < workgroupSize; thread++) { sum += sums[thread]; }

  for (var column = lane; column < width; column += workgroupSize) {
    let i = first + column * inner;
    let value = load_x(i) * factorOf(sum);
    store_y(i, value);
    store_bound_y(i, abs(value) * (sumBound(1, width) / power + 20 * SINGLE_ROUNDING));
  }
}
