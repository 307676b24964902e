{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
fn betaOf(token: u32, head: u32) -> f32 { return sigmoid4(vec4(load_betaLogit(token * betas + head % betas))).x; }

fn decayOf(token: u32, head: u32, row: u32) -> f32 {
  return load_rate(head) * softplus4(vec4(load_interval(token * G + head) + load_intervalBias(head))).x;
}

fn queryScale() -> f32 { return load_queryFactor(0); }
