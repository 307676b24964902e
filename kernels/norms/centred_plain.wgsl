// One workgroup for each row. Its threads find the mean, then the variance, and then write.

{{include "centred_moments.wgsl"}}
{{include "weights.wgsl" "Piece=f32"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group);
  if (row >= rows) { return; }
  let moments = momentsOf(row, lane);
  for (var i = row * width + lane; i < (row + 1) * width; i += workgroupSize) {
    let d = deviation(i, moments.average);
    let factor = moments.inverse.value * scaleAt(i);
    store_{{if .hasSkip}}outputT{{else}}y{{end}}(i, d.value * factor + shiftAt(i));
    store_bound_{{if .hasSkip}}outputT{{else}}y{{end}}(i, (d.slack + moments.inverse.slack * abs(d.value)) * abs(factor));
  }
}
