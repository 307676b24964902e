// A thread for each tuple of indices marks its place with the tuple's number, from 1. The copy then takes each
// element from where the marks say, so that no two threads write one word, and of two equal tuples the last wins.

{{include "tuples.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tuple = groupIndex(group) * workgroupSize + lane;
  if (tuple >= indexCount) { return; }
  let place = placeOf(tuple);
  if (place != NOWHERE) { atomicMax(&marks[place], tuple + 1); }
}
