// How the tiles read queries, keys and the mask. Transposes and repeats are only steps, and all factors scale the scores.

{{include "attention/quad.wgsl" "QUAD=queryRow" "WIDTH=D" "LOAD=load_query" "LOAD4=load4_query"}}
{{include "attention/quad.wgsl" "QUAD=keyRow" "WIDTH=D" "LOAD=load_key" "LOAD4=load4_key"}}
fn queryQuad(batch: u32, head: u32, token: u32, channel: u32) -> vec4f {
  return queryRow(rowStart(vec3u(querySteps[0], querySteps[1], querySteps[2]), batch, head, token), channel);
}

fn keyQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f {
  let start = rowStart(vec3u(keySteps[0], keySteps[1], keySteps[2]), batch, head, position);
{{- if eq .layout "ready"}}
  let channels = channel + vec4u(0, 1, 2, 3);
  let at = start + min(channels, vec4(D - 1)) * T;
  return select(vec4f(), vec4(load_key(at.x), load_key(at.y), load_key(at.z), load_key(at.w)), channels < vec4(D));
{{- else}}
  return keyRow(start, channel);
{{- end}}
}

fn biasOf(batch: u32, head: u32, token: u32, position: u32) -> f32 {
{{- if eq .masking "none"}}
  return 0;
{{- else}}
  let place = vec4(batch, head, token, position);
  var added = biasFrom(load_mask(dot(place, vec4u(maskSteps[0], maskSteps[1], maskSteps[2], maskSteps[3]))));
{{- if eq .masking "add-two"}}
  let other = biasFrom(load_bias(dot(place, vec4u(biasSteps[0], biasSteps[1], biasSteps[2], biasSteps[3]))));
  added = max(added + other, UNSEEN); // the least float twice is minus infinity
{{- end}}
  return added;
{{- end}}
}

fn scoreScale() -> f32 {
  let early = {{if eq .layout "scaled-tokens"}}load_earlyFactor(0){{else}}1f{{end}};
{{- if eq .scaling "both"}}
  return early * load_queryFactor(0) * load_keyFactor(0);
{{- else if eq .scaling "divide"}}
  return early / load_divisor(0);
{{- else if eq .scaling "multiply"}}
  return early * load_factor(0);
{{- else}}
  return early;
{{- end}}
}
