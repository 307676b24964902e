// How both variants read queries, keys, values and masks. Where there is a present cache, it has the keys and values.

{{include "attention/quad.wgsl" "QUAD=queryRow" "WIDTH=D" "LOAD=load_query" "LOAD4=load4_query"}}
{{- if .hasBias}}
{{include "attention/quad.wgsl" "QUAD=biasRow" "WIDTH=D" "LOAD=load_bias" "LOAD4=load4_bias"}}
{{include "attention/quad.wgsl" "QUAD=valueBiasRow" "WIDTH=Dv" "LOAD=load_bias" "LOAD4=load4_bias"}}
{{- end}}

fn queryQuad(batch: u32, head: u32, token: u32, channel: u32) -> vec4f {
  var quad = queryRow(rowStart(vec3u(querySteps[0], querySteps[1], querySteps[2]), batch, head, token), channel);
  @fold if (hasBias) { quad += biasRow(head * D, channel); }
  return quad;
}

{{if .hasPresent -}}
{{include "attention/quad.wgsl" "QUAD=keyRow" "WIDTH=D" "LOAD=load_presentKey" "LOAD4=load4_presentKey"}}
{{include "attention/quad.wgsl" "QUAD=valueRow" "WIDTH=Dv" "LOAD=load_presentValue" "LOAD4=load4_presentValue"}}
fn keyQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f { return keyRow(((batch * G + head) * T + position) * D, channel); }
fn valueQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f { return valueRow(((batch * G + head) * T + position) * Dv, channel); }
{{- else -}}
{{include "attention/quad.wgsl" "QUAD=keyRow" "WIDTH=D" "LOAD=load_key" "LOAD4=load4_key"}}
{{include "attention/quad.wgsl" "QUAD=valueRow" "WIDTH=Dv" "LOAD=load_value" "LOAD4=load4_value"}}
fn keyQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f {
  var quad = keyRow(rowStart(vec3u(keySteps[0], keySteps[1], keySteps[2]), batch, head, position), channel);
  @fold if (keyBias >= 0) { quad += biasRow(keyBias + head * D, channel); }
  return quad;
}

fn valueQuad(batch: u32, head: u32, position: u32, channel: u32) -> vec4f {
  var quad = valueRow(rowStart(vec3u(valueSteps[0], valueSteps[1], valueSteps[2]), batch, head, position), channel);
  @fold if (valueBias >= 0) { quad += valueBiasRow(valueBias + head * Dv, channel); }
  return quad;
}
{{- end}}

fn isPadding(batch: u32, token: u32, position: u32) -> bool {
{{- if eq .padding "ends"}}
  return i32(position) >= load_paddingMask(batch);
{{- else if eq .padding "ranges"}}
  return i32(position) >= load_paddingMask(batch) || i32(position) < load_paddingMask(B + batch);
{{- else if eq .padding "flags"}}
  return load_paddingMask(batch * paddingSteps[0] + token * paddingSteps[1] + position) <= 0;
{{- else}}
  return false;
{{- end}}
}

fn maskOf(batch: u32, head: u32, token: u32, position: u32) -> f32 {
{{- if .hasMask}}
  let row = rowStart(vec3u(maskSteps[0], maskSteps[1], maskSteps[2]), batch, head, token);
  let value = load_mask(row + min(position, maskKeys - 1) * maskSteps[3]);
  let added = {{if eq .dtypes.mask "bool"}}select(0.0, UNSEEN, value == 0){{else}}biasFrom(value){{end}};
  return select(UNSEEN, added, maskKeys == T || position < maskKeys);
{{- else}}
  return 0;
{{- end}}
}

fn biasOf(batch: u32, head: u32, token: u32, position: u32) -> f32 {
  let added = maskOf(batch, head, token, position);
  return select(added, max(added + paddingBias, LEAST_BIAS), isPadding(batch, token, position) && added > NONE_SEEN);
}

fn scoreScale() -> f32 { return scale; }
