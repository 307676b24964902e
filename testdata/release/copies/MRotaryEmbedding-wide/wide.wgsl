// A thread takes four pairs of one token, looks their angles up once, and
// rotates them in several heads with wide loads and stores. The heads' loads
// are issued first, so they overlap the two dependent loads of the look-up.
// Under partial rotation, further threads copy the rest of each head.

{{include "streams.wgsl"}}
fn rotate(low: ptr<function, vec4f>, high: ptr<function, vec4f>, c: vec4f, s: vec4f, inRange: vec4<bool>) {
{{- if .interleaved}}
  let a = vec4((*low).xz, (*high).xz);
  let b = vec4((*low).yw, (*high).yw);
{{- else}}
  let a = *low;
  let b = *high;
{{- end}}
  let first = select(a, a * c - b * s, inRange);
  let second = select(b, b * c + a * s, inRange);
{{- if .interleaved}}
  *low = vec4(first.x, second.x, first.y, second.y);
  *high = vec4(first.z, second.z, first.w, second.w);
{{- else}}
  *low = first;
  *high = second;
{{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  if (!noneSpare && thread >= threads) { return; }
  let pair = thread % lanes * 4;
  let head = thread / lanes % headGroups * headsPerThread;
  let token = thread / (lanes * headGroups);
  let start = token / S * (heads * S * D) + token % S * tokenStride + head * headStride;
{{- if lt (mul 2 .pairs) .D}}
  if (pair >= pairs) {
    for (var h = 0u; h < min(headsPerThread, heads - head); h++) {
      let i = start + h * headStride + pairs + pair;
      store4_y(i, load4_x(i));
    }
    return;
  }
{{- end}}

  const distance = {{if .interleaved}}4{{else}}pairs{{end}};
  let p = vec4(position(pair, token), position(pair + 1, token), position(pair + 2, token), position(pair + 3, token));
  {{- range .headsPerThread}}
  let i{{.}} = start + {{.}} * headStride + pair{{if $.interleaved}} * 2{{end}};
  var low{{.}} = load4_x(i{{.}});
  var high{{.}} = load4_x(i{{.}} + distance);
  {{- end}}
  let inRange = p < vec4(rows);
  let at = select(vec4u(), p, inRange) * pairs + pair + vec4u(0, 1, 2, 3);
  let c = scale * vec4(load_cos(at.x), load_cos(at.y), load_cos(at.z), load_cos(at.w));
  let s = scale * vec4(load_sin(at.x), load_sin(at.y), load_sin(at.z), load_sin(at.w));
  {{- range .headsPerThread}}
  if (heads % headsPerThread == 0 || head + {{.}} < heads) {
    rotate(&low{{.}}, &high{{.}}, c, s, inRange);
    store4_y(i{{.}}, low{{.}});
    store4_y(i{{.}} + distance, high{{.}});
  }
  {{- end}}
}
