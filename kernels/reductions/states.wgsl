// The reduction for the type of x, with `stateAt`, which gives the state of one element.
{{if .integers -}}
{{include "integers.wgsl"}}
{{- else -}}
{{include "floats.wgsl"}}
fn stateAt(place: u32, column: u32) -> State { return single(load_x(place), column); }
{{- end}}
