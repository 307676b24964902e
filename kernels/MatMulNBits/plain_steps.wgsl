// For the bound of a variant that rounds A to int8: the step of each block of A, which is its largest value over 127.

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= M * roundedBlocks) { return; }
  var top = 0x1p-118f;
  @unroll for (var j = 0u; j < roundedSteps; j++) {
    top = max(top, abs(load_aT(i / roundedBlocks * K + min(i % roundedBlocks * roundedSteps + j, K - 1))));
  }
  store_int8Steps(i, top / 127);
}
