// The optional outputs. They have a step of their own, since WebGPU may allow only eight bindings.

{{include "centred_moments.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group);
  if (row >= rows) { return; }
  @fold if (hasResidual) {
    for (var i = row * width + lane; i < (row + 1) * width; i += workgroupSize) {
      store_residualT(i, element(i).value);
      store_bound_residualT(i, element(i).slack);
    }
  } else {
    let moments = momentsOf(row, lane);
    if (lane > 0) { return; }
    @fold if (hasMean) {
      store_mean(row, moments.average.value);
      store_bound_mean(row, moments.average.slack);
    }
    @fold if (hasInvStdDev) {
      store_invStdDev(row, moments.inverse.value);
      store_bound_invStdDev(row, moments.inverse.slack * moments.inverse.value);
    }
  }
}
