// The first step for a row that is too long for one workgroup: the sum of squares of each part.
{{if .shuffles}}enable subgroups;{{end}}

{{include "held.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  let sum = sumAcross(hold(share), thread);
  if (share.lane == 0 && !share.spare) { store_partSums(share.row * parts + share.part, sum); }
}
