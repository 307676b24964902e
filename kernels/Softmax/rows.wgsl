// A row is read once, and stays in its threads' registers while they find its greatest element and its sum.
// Where several workgroups share it, each joins the partial results of all for itself, which saves a step.
{{if .shuffles}}enable subgroups;{{end}}

{{include "held.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let thread = threadOf(index);
  let share = shareOf(group, thread);
  var top = hold(share);
  @fold if (parts > 1) {
    for (var part = share.lane; part < parts; part += lanes) { top = max(top, partials[part * rows + share.row].x); }
  }
  top = maxAcross(top, thread);

  {{if eq .op "LogSoftmax"}}let inputs = held;
  {{end}}var sum = exponentiate(share, top);
  @fold if (parts > 1) {
    sum = 0;
    for (var part = share.lane; part < parts; part += lanes) {
      let other = partials[part * rows + share.row];
      sum += other.y * exp(other.x - top);
    }
  }
{{- if eq .op "LogSoftmax"}}
  let logSum = log(sumAcross(sum, thread));
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_y(flatten(share.row, columnOf(share, p)), inputs[p] - top - logSum); }
  }
{{- else}}
  let inverse = 1 / sumAcross(sum, thread);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_y(flatten(share.row, columnOf(share, p)), held[p] * inverse); }
  }
{{- end}}
}
