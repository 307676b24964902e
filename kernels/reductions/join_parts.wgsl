// The second step for rows that several workgroups share: `partLanes` threads join a row's parts.
{{if .shuffles}}enable subgroups;{{end}}

{{include "floats.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=joinAcross" "JOIN=join" "BUFFER=states" "f32=State" "lanes=partLanes"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = groupIndex(group) * (workgroupSize / partLanes) + thread / partLanes;
  var state = neutral(partStates[min(row, rows - 1) * parts]);
  for (var part = thread % partLanes; part < parts && row < rows; part += partLanes) {
    state = join(state, partStates[row * parts + part]);
  }
  state = joinAcross(state, thread);
  if (thread % partLanes == 0 && row < rows) { storeResult(row, state); }
}
