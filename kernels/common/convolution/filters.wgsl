// For the fast products, the rows of A are the filters.
{{if .transposed -}}
fn activations(m: u32, k: u32, ragged: bool) -> vec4f {
  var values: vec4f;
  @unroll for (var i = 0u; i < 4; i++) { values[i] = select(load_w(weightPlace(m, min(k + i, K - 1))), 0.0, ragged && k + i >= K); }
  return values;
}
{{- else -}}
{{include "product/activations.wgsl" "aT=w" "aT_count=w_count" "load_aT=load_w" "load4_aT=load4_w"}}
{{- end}}
