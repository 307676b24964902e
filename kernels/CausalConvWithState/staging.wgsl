// How long_filter.wgsl moves a tile in and out. Where rows are aligned, a thread moves four
// steps at once. Otherwise neighbouring threads move neighbouring steps, and outputs pass
// through the staged tile to get there, since scattered stores are slow.
{{if eq .together 4}}
alias Item = vec4f;
alias Quad = vec4f;

fn vector(quad: Quad) -> vec4f { return quad; }

fn fetch(row: u32, t: i32, mayBePast: bool) -> vec4f {
  let loaded = load4_inputT(row * L + u32(clamp(t, 0, L)));
  if (mayBePast) { return select(loaded, past4(row, min(t, 0)), t < 0); }
  return loaded;
}

fn stage(item: u32, values: vec4f) { staged[slot(item)] = values; }

fn save(row: u32, start: u32, lane: u32, z: array<vec4f, quads>) {
  @unroll for (var r = 0u; r < quads; r++) {
    store4Until_outputT(row * L + start + 4 * (lane * quads + r), z[r], (row + 1) * L);
  }
}
{{else}}
alias Item = f32;
alias Quad = array<f32, 4>; // threads may not write parts of one vector

fn vector(quad: Quad) -> vec4f { return vec4(quad[0], quad[1], quad[2], quad[3]); }

fn fetch(row: u32, t: i32, mayBePast: bool) -> f32 {
  if (mayBePast) { return history(row, t); }
  return load_inputT(row * L + u32(t));
}

fn stage(item: u32, value: f32) { staged[slot(item / 4)][item % 4] = value; }

fn save(row: u32, start: u32, lane: u32, z: array<vec4f, quads>) {
  workgroupBarrier();
  @unroll for (var r = 0u; r < quads; r++) {
    staged[lane * (quads + padding) + r] = Quad(z[r].x, z[r].y, z[r].z, z[r].w);
  }
  workgroupBarrier();
  var moved: array<f32, 4 * quads>;
  @unroll for (var r = 0u; r < 4 * quads; r++) {
    let t = lane + r * threads;
    moved[r] = staged[slot(t / 4)][t % 4];
  }
  @unroll for (var r = 0u; r < 4 * quads; r++) {
    let t = start + lane + r * threads;
    if (t < L) { store_outputT(row * L + t, moved[r]); }
  }
}
{{end -}}
