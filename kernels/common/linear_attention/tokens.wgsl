// What a token brings to one head of the states. Tokens are counted through all batches.
// The folder's gates.wgsl defines betaOf and decayOf.

{{include "gates.wgsl"}}
const ownDecays = decays / G;

fn keyStart(token: u32, head: u32) -> u32 { return (token * keyHeads + head / (G / keyHeads)) * D; }
fn queryStart(token: u32, head: u32, reader: u32) -> u32 { return (token * H + head * H / G + reader) * D; }
fn outputStart(token: u32, head: u32, reader: u32) -> u32 { return ((token * G + head) * readers + reader) * Dv; }
fn valueOf(token: u32, head: u32, column: u32) -> f32 { return load_value((token * G + head) * Dv + column); }
fn pastOf(state: u32, row: u32, column: u32) -> f32 { return {{if .hasPast}}load_pastState((state * D + row) * Dv + column){{else}}0{{end}}; }
