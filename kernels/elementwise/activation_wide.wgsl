// A thread takes aligned groups of four elements, and issues all its loads before its first store.

{{include "activation.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (groupIndex(group) * quads * workgroupSize + lane) * 4;
  var loaded: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) { loaded[q] = load4_x(first + q * workgroupSize * 4); }
  @unroll for (var q = 0u; q < quads; q++) { store4Until_y(first + q * workgroupSize * 4, activate(loaded[q]), count); }
}
