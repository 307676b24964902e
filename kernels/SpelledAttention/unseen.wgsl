{{include "attention/quad.wgsl" "QUAD=valueRow" "WIDTH=Dv" "LOAD=load_value" "LOAD4=load4_value"}}
fn valueQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f {
  return valueRow(rowStart(vec3u(valueSteps[0], valueSteps[1], valueSteps[2]), batch, head, position), channel);
}

// The softmax of such a row is NaN, and a guard puts its fallback in the place of every weight. Exporters give it 0.
fn withNoKeySeen(batch: u32, head: u32, channel: u32) -> vec4f {
  var sum = vec4f();
{{- if eq .masking "guarded"}}
  let weight = load_fallback(0);
  for (var position = 0u; position < T && weight != 0; position++) { sum += weight * valueQuad(batch, head, position, channel); }
{{- end}}
  return sum;
}
