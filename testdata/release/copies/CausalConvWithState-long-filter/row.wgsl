// What the fast variants share. A row is one channel of one batch.

{{include "activation.wgsl"}}
fn activate4(z: vec4f) -> vec4f { return vec4(activate(z.x), activate(z.y), activate(z.z), activate(z.w)); }

fn bias(row: u32) -> f32 { return {{if .hasBias}}load_biasT(row % C){{else}}0{{end}}; }

// The past state at a step below 0. Nothing here branches, so a thread's loads are all in flight together.
fn past(row: u32, t: i32) -> f32 {
  return {{if .hasState}}select(0, load_pastStateT(row * P + u32(max(t + P, 0))), t >= -P){{else}}0{{end}};
}

// The row's value at step t.
fn history(row: u32, t: i32) -> f32 { return select(past(row, min(t, -1)), load_inputT(row * L + u32(max(t, 0))), t >= 0); }

// Four steps of the past state. Any from step 0 on mean nothing.
fn past4(row: u32, t: i32) -> vec4f { return vec4(past(row, t), past(row, t + 1), past(row, t + 2), past(row, t + 3)); }
