{{if .transA -}}
// Four neighbouring values of a row of A, which is a column of a.
fn activations(m: u32, k: u32, ragged: bool) -> vec4f {
  let ks = k + vec4u(0, 1, 2, 3);
  let at = select(ks, min(ks, vec4(K - 1)), ragged) * M + m;
  return select(vec4(load_a(at.x), load_a(at.y), load_a(at.z), load_a(at.w)), vec4f(), vec4(ragged) & (ks >= vec4(K)));
}
{{- else -}}
{{include "product/activations.wgsl" "aT=a" "aT_count=a_count" "load_aT=load_a" "load4_aT=load4_a" "firstA=0u"}}
{{- end}}
