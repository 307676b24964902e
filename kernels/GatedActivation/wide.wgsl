// A thread takes aligned groups of four elements, and issues all its loads before its first store.

{{include "nonlinear.wgsl"}}
fn activate(x: vec4f) -> vec4f {
{{- if eq .activation "silu"}}
  return x * sigmoid4(x);
{{- else if eq .attrs.approximate "tanh"}}
  return geluTanh4(x);
{{- else}}
  return geluErf4(x);
{{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const lastQuad = (count - 1) / 4 * 4;
  let first = (groupIndex(group) * quads * workgroupSize + lane) * 4;
  var results: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) {
    let i = min(first + q * workgroupSize * 4, lastQuad);
    results[q] = activate(load4_gateT(i)) * load4_upT(i);
  }
  @unroll for (var q = 0u; q < quads; q++) { store4Until_yT(first + q * workgroupSize * 4, results[q], count); }
}
