{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
// The decay and the beta of one head.
fn gateValues(token: u32, head: u32) -> vec2f {
  let duration = softplus4(vec4(load_interval(token * G + head) + load_intervalBias(head))).x;
  return vec2(load_rate(head) * duration, sigmoid4(vec4(load_betaLogit(token * betas + head % betas))).x);
}
