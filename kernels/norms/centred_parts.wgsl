// The first step for a row that is too long for one workgroup: each part's sum, and its squares around its own mean.
{{if .shuffles}}enable subgroups;{{end}}

{{include "centred_held.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  let sum = sumAcross(holdAndSum(share), thread);
  let squares = squaresAcross(centre(share, sum / lengthOf(share.part)), thread);
  if (share.lane == 0 && !share.spare) { partSums[share.row * parts + share.part] = vec2(sum, squares); }
}
