{{include "nonlinear.wgsl"}}
fn activate(x: vec4f) -> vec4f {
  return {{if eq .op "Sigmoid"}}sigmoid4(x)
    {{- else if eq .op "Neg"}}-x
    {{- else if eq .op "Abs"}}abs(x)
    {{- else if eq .op "Sign"}}keepNaN4(x, sign(unflushable4(x)))
    {{- else if eq .op "Floor"}}floor(unflushable4(x))
    {{- else if eq .op "Ceil"}}ceil(unflushable4(x))
    {{- else if eq .op "Round"}}round(x)
    {{- else if eq .op "Reciprocal"}}1 / x
    {{- else if eq .op "Sqrt"}}sqrt(x)
    {{- else if eq .op "Exp"}}exp(x)
    {{- else if eq .op "Log"}}log(x)
    {{- else if eq .op "Sin"}}sine4(x, 0)
    {{- else if eq .op "Cos"}}sine4(x, 1)
    {{- else if eq .op "Erf"}}keepNaN4(x, erf4(x))
    {{- else if eq .op "Tanh"}}tanh4(x)
    {{- else if eq .op "Relu"}}keepNaN4(x, max(x, vec4f()))
    {{- else if eq .op "LeakyRelu"}}ifNegative4(x, alpha * x)
    {{- else if eq .op "Elu"}}ifNegative4(x, alpha * (exp(-abs(x)) - 1))
    {{- else if eq .op "Selu"}}gamma * ifNegative4(x, alpha * (exp(-abs(x)) - 1))
    {{- else if eq .op "HardSigmoid"}}keepNaN4(x, saturate(alpha * x + beta))
    {{- else if eq .op "HardSwish"}}x * saturate(x * (1.0 / 6) + 0.5)
    {{- else if eq .op "Softplus"}}softplus4(x)
    {{- else if eq .op "Softsign"}}x / (1 + abs(x))
    {{- else if eq .op "Mish"}}x * tanh4(softplus4(x))
    {{- else if eq .op "QuickGelu"}}x * sigmoid4(alpha * x)
    {{- else if eq .attrs.approximate "tanh"}}geluTanh4(x)
    {{- else}}geluErf4(x)
    {{- end}};
}
{{- if not (eq .op "Sigmoid" "Tanh" "Gelu")}}

{{include "special.wgsl"}}
{{- end}}
