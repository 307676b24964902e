{{include "nonlinear.wgsl"}}
fn activate(x: vec4f) -> vec4f {
{{- if eq .op "Sigmoid"}}
  return sigmoid4(x);
{{- else if eq .op "Tanh"}}
  return tanh4(x);
{{- else if eq .attrs.approximate "tanh"}}
  return geluTanh4(x);
{{- else}}
  return geluErf4(x);
{{- end}}
}
