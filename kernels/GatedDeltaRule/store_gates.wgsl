// A thread for each head of each token, where one dispatch cannot bind all the inputs.

{{include "gate_values.wgsl"}}
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i < B * T * G) { storedGates[i] = gateValues(i / G, i % G); }
}
