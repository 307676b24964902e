{{include "walk.wgsl" "OFFSET=offsetA" "STRIDES=stridesA"}}
{{include "walk.wgsl" "OFFSET=offsetB" "STRIDES=stridesB"}}
fn combine(a: vec4f, b: vec4f) -> vec4f {
  return {{if eq .op "Add"}}a + b
    {{- else if eq .op "Sub"}}a - b
    {{- else if eq .op "Mul"}}a * b
    {{- else if eq .op "Div"}}a / b
    {{- else if eq .op "Pow"}}power4(a, b)
    {{- else if eq .op "PRelu"}}ifNegative4(a, a * b)
    {{- else if eq .op "BiasGelu"}}geluErf4(a + b)
    {{- else if eq .op "FastGelu"}}geluTanh4(a + b)
    {{- end}};
}
{{- if not (eq .op "Add" "Sub" "Mul" "Div")}}

{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
{{- end}}
