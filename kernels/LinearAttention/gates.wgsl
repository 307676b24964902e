fn betaOf(token: u32, head: u32) -> f32 { return {{if .delta}}load_beta(token * betas + head % betas){{else}}1{{end}}; }

// A decay may be infinite, and is held to what arithmetic can take.
fn decayOf(token: u32, head: u32, row: u32) -> f32 {
  return {{if .gated}}max(load_decay(token * decays + head * ownDecays + row % ownDecays), -200){{else}}0{{end}};
}
