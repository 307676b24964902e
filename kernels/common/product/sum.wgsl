// Adds up the parts that workgroups made of K, four outputs a thread. The parts' rows are padded to a multiple of four.

{{include "output.wgsl"}}
@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const partSize = batches * M * paddedN;
  let i = (groupIndex(group) * 128 + lane) * 4;
  if (i >= partSize) { return; }
  var sum = load4_parts(i);
  @unroll for (var split = 1u; split < splits; split++) { sum += load4_parts(split * partSize + i); }
  storeOutput(i / paddedN, i % paddedN, sum);
}
