// A thread takes aligned groups of four output elements, whatever the shape, and issues all
// its loads before its first store. What is broadcast comes from the cache.

{{include "binary.wgsl"}}
{{include "operand.wgsl" "FETCH=fetchA" "OFFSET=offsetA" "STRIDES=stridesA" "COUNT=a_count" "LOAD=load_a" "LOAD4=load4_a"}}
{{include "operand.wgsl" "FETCH=fetchB" "OFFSET=offsetB" "STRIDES=stridesB" "COUNT=b_count" "LOAD=load_b" "LOAD4=load4_b"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (groupIndex(group) * quads * workgroupSize + lane) * 4;
  var results: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) {
    let i = first + q * workgroupSize * 4;
    results[q] = combine(fetchA(i), fetchB(i));
  }
  @unroll for (var q = 0u; q < quads; q++) { store4Until_c(first + q * workgroupSize * 4, results[q], count); }
}
