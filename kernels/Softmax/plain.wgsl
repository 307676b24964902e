// One workgroup for each row. Its threads find the greatest element, then the sum, and then write.
// The bound is the twin of that in contract.go.

{{include "bound.wgsl"}}
{{include "layout.wgsl"}}
var<workgroup> tops: array<f32, workgroupSize>;
var<workgroup> sums: array<f32, workgroupSize>;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group);
  if (row >= rows) { return; }
  var top = LOWEST;
  for (var column = lane; column < width; column += workgroupSize) { top = max(top, load_x(flatten(row, column))); }
  tops[lane] = top;
  workgroupBarrier();
  for (var thread = 0u; thread < workgroupSize; thread++) { top = max(top, tops[thread]); }

  var own = 0.0;
  for (var column = lane; column < width; column += workgroupSize) { own += exp(load_x(flatten(row, column)) - top); }
  sums[lane] = own;
  workgroupBarrier();
  var sum = 0.0;
  for (var thread = 0u; thread < workgroupSize; thread++) { sum += sums[thread]; }

  for (var column = lane; column < width; column += workgroupSize) {
    let i = flatten(row, column);
    let below = top - load_x(i);
{{- if eq .op "LogSoftmax"}}
    let roundings = 56 + 5 * log(f32(width)) + 7 * log(sum) + below + abs(top);
    store_y(i, -below - log(sum));
    store_bound_y(i, sumBound(1, width) + roundings * SINGLE_ROUNDING);
{{- else}}
    let value = exp(-below) / sum;
    let roundings = 48 + 5 * (min(below, 200) + log(f32(width)));
    store_y(i, value);
    store_bound_y(i, value * (sumBound(1, width) + roundings * SINGLE_ROUNDING));
{{- end}}
  }
}
