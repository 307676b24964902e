// What a token brings to one head of the states. Tokens are counted through all batches.

const ownDecays = decays / G;

fn keyStart(token: u32, head: u32) -> u32 { return (token * keyHeads + head / (G / keyHeads)) * D; }
fn queryStart(token: u32, head: u32, reader: u32) -> u32 { return (token * H + head * H / G + reader) * D; }
fn outputStart(token: u32, head: u32, reader: u32) -> u32 { return ((token * G + head) * readers + reader) * Dv; }
fn valueOf(token: u32, head: u32, column: u32) -> f32 { return load_value((token * G + head) * Dv + column); }
fn betaOf(token: u32, head: u32) -> f32 { return {{if .delta}}load_beta(token * betas + head % betas){{else}}1{{end}}; }

// A decay may be infinite, and is held to what arithmetic can take.
fn decayOf(token: u32, head: u32, row: u32) -> f32 {
  return {{if .gated}}max(load_decay(token * decays + head * ownDecays + row % ownDecays), -200){{else}}0{{end}};
}

fn pastOf(state: u32, row: u32, column: u32) -> f32 { return {{if .hasPast}}load_pastState((state * D + row) * Dv + column){{else}}0{{end}}; }
