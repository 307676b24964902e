// For a step or a few of a short filter, where the time is all latency. One
// thread takes a row: it issues every load at once, keeps the history in
// registers, and writes both outputs from there.

{{include "row.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group) * workgroupSize + lane;
  if (row >= B * C) { return; }
  let start = bias(row);
  var steps: array<f32, P + L + 1>; // one to spare, since an array cannot be empty
  @unroll for (var t = 0; t < P; t++) { steps[t] = past(row, t - P); }
  @unroll for (var t = 0u; t < L; t++) { steps[P + t] = load_inputT(row * L + t); }
  var taps: array<f32, K>;
  @unroll for (var j = 0u; j < K; j++) { taps[j] = load_weightT(row % C * K + j); }

  @unroll for (var t = 0u; t < L; t++) {
    var z = start;
    @unroll for (var j = 0u; j < K; j++) { z += taps[j] * steps[t + j * dilation]; }
    store_outputT(row * L + t, activate(z));
  }
  @unroll for (var t = 0u; t < P; t++) { store_presentStateT(row * P + t, steps[L + t]); }
}
