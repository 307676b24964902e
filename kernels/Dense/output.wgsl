{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
// A model's constants are tensors like any other, so the spelled-out forms read theirs.
fn activate(v: vec4f) -> vec4f {
  return {{if eq .activation "none"}}v
    {{- else if eq .activation "relu"}}keepNaN4(v, max(v, vec4f()))
    {{- else if eq .activation "silu"}}v * sigmoid4(v)
    {{- else if eq .activation "quick-gelu"}}v * sigmoid4(v * load_slope(0))
    {{- else if ne .activation "gelu"}}v * load_half(0) * (erf4(v / load_root(0)) + load_one(0))
    {{- else if eq .attrs.approximate "tanh"}}geluTanh4(v)
    {{- else}}geluErf4(v)
    {{- end}};
}

{{if ne .biased "none"}}{{include "four.wgsl" "FOUR=fourOfBias" "LOAD=load_bias" "LOAD4=load4_bias"}}{{end}}
{{if eq .then "scale-add"}}{{include "four.wgsl" "FOUR=fourOfGain" "LOAD=load_gain" "LOAD4=load4_gain"}}{{end}}
{{if ne .then "none"}}{{include "four.wgsl" "FOUR=fourOfOther" "LOAD=load_other" "LOAD4=load4_other"}}{{end}}
{{- if .onCodes}}
fn productOf(sums: vec4i, n: u32) -> vec4f {
  let at = min(n + vec4u(0, 1, 2, 3), vec4(bScale_count - 1));
  return vec4f(sums) * (load_aScale(0) * vec4(load_bScale(at.x), load_bScale(at.y), load_bScale(at.z), load_bScale(at.w)));
}
{{end}}
fn storeOutput(row: u32, n: u32, sums: {{if .onCodes}}vec4i{{else}}vec4f{{end}}) {
  let summed = {{if .onCodes}}productOf(sums, n){{else}}sums{{end}}{{if ne .biased "none"}} + fourOfBias(0, n){{end}};
  let activated = {{if eq .biased "gelu"}}geluErf4{{else}}activate{{end}}(summed);
  let branch = activated{{if eq .then "scale-add"}} * fourOfGain(0, n){{end}};
  let result = branch{{if ne .then "none"}} {{if eq .then "mul"}}*{{else}}+{{end}} fourOfOther(row * N, n){{end}};
  store4Until_y(row * N + n, result, (row + 1) * N);
}
