// The first step for a row that several workgroups share: each part's greatest element, and its sum below that.
{{if .shuffles}}enable subgroups;{{end}}

{{include "held.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let thread = threadOf(index);
  let share = shareOf(group, thread);
  let top = maxAcross(hold(share), thread);
  let sum = sumAcross(exponentiate(share, top), thread);
  if (share.lane == 0 && !share.spare) { partials[share.part * rows + share.row] = vec2(top, sum); }
}
