{{include "nonlinear.wgsl"}}
fn activate(gate: vec4f) -> vec4f {
  return {{if eq .activation "silu"}}gate * sigmoid4(gate){{else if .tanhForm}}geluTanh4(gate){{else}}geluErf4(gate){{end}};
}

fn storeOutput(row: u32, n: u32, sums: vec4f) {
  // For a gated product, the first two sums are the gate's.
  let at = min(select(n + vec4u(0, 1, 2, 3), n / 2 + vec4u(0, 1, 0, 1), gated), vec4(columns - 1));
  var values = sums;
  @unroll for (var i = 0u; i < 4; i++) {
    if (hasBias && !(gated && i >= 2)) { values[i] += load_biasT(at[i]); }
    if (hasUpBias && i >= 2) { values[i] += load_upBiasT(at[i]); }
  }
  @fold if (gated) { values = activate(values) * values.zwzw; }
  @fold if (hasAdded) { values += vec4(load_addedT(at.x), load_addedT(at.y), load_addedT(at.z), load_addedT(at.w)); }
  @fold if (gated) {
    store4Until_yT(n / 2, values, min(n / 2 + 2, columns));
  } else {
    store4Until_yT(n, values, columns);
  }
}
