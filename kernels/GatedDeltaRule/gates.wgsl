{{if .bindsAll -}}
{{include "gate_values.wgsl"}}
{{- else -}}
fn gateValues(token: u32, head: u32) -> vec2f { return storedGates[token * G + head]; }
{{- end}}
fn decayOf(token: u32, head: u32, row: u32) -> f32 { return gateValues(token, head).x; }
fn betaOf(token: u32, head: u32) -> f32 { return gateValues(token, head).y; }
fn queryScale() -> f32 { return load_queryFactor(0); }
