{{if eq .factors "codes" -}}
{{include "convolution/store.wgsl" "storeOutput=storeScaled"}}
fn storeOutput(row: u32, n: u32, sums: vec4i) { storeScaled(row, n, vec4f(sums) * (load_xScale(0) * load_wScale(0))); }
{{- else -}}
{{include "convolution/store.wgsl"}}
{{- end}}
{{include "nonlinear.wgsl"}}
{{include "special.wgsl"}}
fn relu(v: vec4f) -> vec4f { return keepNaN4(v, max(v, vec4f())); }

fn activate(v: vec4f) -> vec4f {
  return {{if eq .activation "relu"}}relu(v)
    {{- else if eq .activation "clip"}}keepNaN4(v, min(max(v, vec4(load_low(0))), vec4(load_high(0))))
    {{- else if eq .activation "leaky"}}ifNegative4(v, {{.attrs.alpha}} * v)
    {{- else if eq .activation "hardswish"}}v * saturate(v * (1.0 / 6) + 0.5)
    {{- else if eq .activation "silu"}}v * sigmoid4(v)
    {{- else if eq .activation "none"}}v
    {{- else if eq .attrs.approximate "tanh"}}geluTanh4(v)
    {{- else}}geluErf4(v)
    {{- end}};
}

fn finish(values: vec4f, places: vec4u) -> vec4f {
  var result = activate(values);
{{- if and (ne .then "none") (eq .yView "vec4")}}
  result += load4_added(places.x);
{{- else if ne .then "none"}}
  result += vec4(load_added(places.x), load_added(places.y), load_added(places.z), load_added(places.w));
{{- end}}
  return {{if eq .then "add-relu"}}relu(result){{else}}result{{end}};
}
