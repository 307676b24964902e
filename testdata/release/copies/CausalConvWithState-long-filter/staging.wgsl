// How long_filter.wgsl moves a tile in and out. Where rows are aligned, a thread moves four
// steps at once. Otherwise neighbouring threads move neighbouring steps, and outputs pass
// through the staged tile to get there, since scattered stores are slow.
{{if eq .together 4}}
alias Quad = vec4f;

fn vector(quad: Quad) -> vec4f { return quad; }

fn fetch(row: u32, t: i32, mayBePast: bool) -> vec4f {
  let loaded = load4_inputT(row * L + u32(clamp(t, 0, L)));
  if (mayBePast) { return select(loaded, past4(row, min(t, 0)), t < 0); }
  return loaded;
}

fn stage(item: u32, values: vec4f) { staged[slot(item)] = values; }

fn save(row: u32, start: u32, lane: u32, z: array<vec4f, quads>) {
  {{- range .quads}}
  store4Until_outputT(row * L + start + 4 * (lane * quads + {{.}}), z[{{.}}], (row + 1) * L);
  {{- end}}
}
{{else}}
alias Quad = array<f32, 4>; // threads may not write parts of one vector

fn vector(quad: Quad) -> vec4f { return vec4(quad[0], quad[1], quad[2], quad[3]); }

fn fetch(row: u32, t: i32, mayBePast: bool) -> f32 {
  if (mayBePast) { return history(row, t); }
  return load_inputT(row * L + u32(t));
}

fn stage(item: u32, value: f32) { staged[slot(item / 4)][item % 4] = value; }

fn save(row: u32, start: u32, lane: u32, z: array<vec4f, quads>) {
  workgroupBarrier();
  {{- range .quads}}
  staged[lane * (quads + padding) + {{.}}] = Quad(z[{{.}}].x, z[{{.}}].y, z[{{.}}].z, z[{{.}}].w);
  {{- end}}
  workgroupBarrier();
  {{- range mul 4 .quads}}
  let t{{.}} = lane + {{.}} * tiledWorkgroupSize;
  let out{{.}} = staged[slot(t{{.}} / 4)][t{{.}} % 4];
  {{- end}}
  {{- range mul 4 .quads}}
  if (start + t{{.}} < L) { store_outputT(row * L + start + t{{.}}, out{{.}}); }
  {{- end}}
}
{{end -}}
