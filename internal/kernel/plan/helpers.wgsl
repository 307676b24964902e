{{/* The functions that the harness supplies to templates. Each tensor's read a boundTensor. */}}

{{define "groupIndex" -}}
fn groupIndex(id: vec3u) -> u32 { return id.x{{if gt (index . 1) 1}} + id.y * {{index . 0}}{{end}}; }
{{- end}}

{{define "idleStore" -}}
fn store_{{.}}(i: u32, value: f32) {}
{{- end}}

{{/* pack2x16float, but infinities, NaN and what rounds to infinity, from 65,520 on, never reach that. */}}
{{define "wgslbench_pack" -}}
fn wgslbench_pack(pair: vec2f) -> u32 {
  let bits = bitcast<vec2u>(pair);
  let size = bits & vec2(0x7fffffffu);
  let beyond = size >= vec2(0x477ff000u);
  let special = ((bits >> vec2(16u)) & vec2(0x8000u)) | select(vec2(0x7c00u), vec2(0x7e00u), size > vec2(0x7f800000u));
  let halves = select(vec2u(), special, beyond);
  return pack2x16float(select(pair, vec2f(), beyond)) | halves.x | (halves.y << 16);
}
{{- end}}

{{define "load" -}}
fn load_{{.Name}}(i: u32) -> {{.Type}} {
{{- if and .Vec4 (eq .Bits 32)}}
  return {{.Name}}[i / 4][i % 4];
{{- else if or (eq .Bits 32) (eq .Element "f16")}}
  return {{.Type}}({{.Name}}[i]);
{{- else if and (eq .Bits 64) (eq .Type "i32")}}
  let halves = vec2i({{.Name}}[i]);
  return select((halves.y >> 31) ^ 0x7fffffff, halves.x, halves.y == (halves.x >> 31)); // saturates
{{- else if eq .Bits 64}}
  return select(0xffffffffu, {{.Name}}[i].x, {{.Name}}[i].y == 0); // saturates
{{- else if eq .Type "f32"}}
  return unpack2x16float({{.Word}} >> (i % 2 * 16)).x;
{{- else}}
  return extractBits({{.Type}}({{.Word}}), i % {{.PerWord}} * {{.Bits}}, {{.Bits}});
{{- end}}
}
{{- end}}

{{define "index" -}}
fn index_{{.Name}}(i: u32) -> i32 { return {{if eq .Type "i32"}}load_{{.Name}}(i){{else}}i32(min(load_{{.Name}}(i), 0x7fffffff)){{end}}; }
{{- end}}

{{define "load4" -}}
fn load4_{{.Name}}(i: u32) -> vec4<{{.Type}}> {
{{- if not .Vec4}}
  return vec4(load_{{.Name}}(i), load_{{.Name}}(i + 1), load_{{.Name}}(i + 2), load_{{.Name}}(i + 3));
{{- else if eq .Bits 32}}
  return {{.Name}}[i / 4];
{{- else}}
  let words = {{.Name}}[i / 4];
  return vec4(unpack2x16float(words.x), unpack2x16float(words.y));
{{- end}}
}
{{- end}}

{{define "store" -}}
fn store_{{.Name}}(i: u32, value: {{.Type}}) {
{{- if or (eq .Bits 32) (eq .Element "f16")}}
  {{.Name}}[i] = {{.Element}}(value);
{{- else if eq .Bits 64}}
  {{.Name}}[i] = vec2(u32(value), {{if eq .Type "i32"}}u32(value >> 31){{else}}0{{end}});
{{- else}}
  let shift = i % {{.PerWord}} * {{.Bits}};
  let mask = ((1u << {{.Bits}}) - 1) << shift;
  atomicAnd(&{{.Name}}[i / {{.PerWord}}], ~mask);
  atomicOr(&{{.Name}}[i / {{.PerWord}}], ({{if eq .Type "f32"}}{{.Pack}}(vec2(value, 0)){{else}}u32(value){{end}} << shift) & mask);
{{- end}}
}
{{- end}}

{{define "store4" -}}
fn store4_{{.Name}}(i: u32, values: vec4<{{.Type}}>) {
{{- if not .Vec4}}
  {{- range 4}}
  if (i + {{.}} < {{$.Count}}) { store_{{$.Name}}(i + {{.}}, values[{{.}}]); }
  {{- end}}
{{- else}}
  let stored = {{if eq .Bits 32}}values{{else}}vec2({{.Pack}}(values.xy), {{.Pack}}(values.zw)){{end}};
  {{- if .Tail}}
  if (i == {{.Whole}}) { // the tensor ends within these four
    {{.Name}}[i / 4].x = stored.x;
    {{- if or (eq .Tail 3) (and (eq .Bits 32) (eq .Tail 2))}}
    {{.Name}}[i / 4].y = stored.y;
    {{- end}}
    {{- if and (eq .Bits 32) (eq .Tail 3)}}
    {{.Name}}[i / 4].z = stored.z;
    {{- end}}
    return;
  }
  {{- end}}
  {{.Name}}[i / 4] = stored;
{{- end}}
}
{{- end}}

{{define "store4Until" -}}
fn store4Until_{{.Name}}(i: u32, values: vec4<{{.Type}}>, end: u32) {
{{- if .Vec4}}
  if (i < end) { store4_{{.Name}}(i, values); }
{{- else}}
  {{- range 4}}
  if (i + {{.}} < end) { store_{{$.Name}}(i + {{.}}, values[{{.}}]); }
  {{- end}}
{{- end}}
}
{{- end}}
