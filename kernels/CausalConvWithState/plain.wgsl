// One thread for each output element, which sums its taps in order.

{{include "bound.wgsl"}}
{{include "activation.wgsl"}}
{{include "layout.wgsl"}}
// SiLU's slope is below 1.1. WGSL allows exp 3 + 2|z| ulps, and the quotient adds 3.
fn activatedBound(z: f32, bound: f32) -> f32 {
  if (!silu) { return bound; }
  let ulps = (3 + 2 * abs(z)) / (1 + exp(min(z, 80))) + 3;
  return 1.1 * bound + ulps * 2 * SINGLE_ROUNDING * abs(activate(z));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= outputT_count) { return; }
  let at = locate(i, L);
  var z: f32 = {{if .hasBias}}load_biasT(at.channel){{else}}0{{end}};
  var magnitude = abs(z);
  for (var j = 0u; j < K;) {
    @unroll for (var k = 0u; k < tapsPerTurn; k++) { // several in a long filter, since lavapipe ends a loop after 65,535 turns
      if (j < K) {
        let term = load_weightT(at.channel * K + j) * history(at.batch, at.channel, at.step + j * dilation);
        z += term;
        magnitude += abs(term);
        j++;
      }
    }
  }
  store_outputT(i, activate(z));
  store_bound_outputT(i, activatedBound(z, sumBound(magnitude, K + 1)));
}
