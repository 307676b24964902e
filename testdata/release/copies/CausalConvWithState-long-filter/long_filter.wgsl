// For a long filter, where the time is arithmetic. A workgroup stages one tile
// of a row and its taps. Each thread then makes 4 * quads neighbouring outputs
// from a window of registers that slides four steps for each 16-byte read, so
// nearly every instruction is a multiply-add.
//
// The staged steps start `back` groups of four before the tile, which keeps the
// loads aligned for any K. The taps move `lead` places to match. Even and odd taps
// have their own sums, which gives the compiler more independent work to order.

{{include "row.wgsl"}}
// Threads read `quads` apart. An odd distance has no bank conflicts, so an even one is padded.
var<workgroup> staged: array<Quad, stagedSlots>;
var<workgroup> taps: array<vec4f, tapRounds * tiledWorkgroupSize>;

fn slot(quad: u32) -> u32 { return quad + quad / quads * padding; }

fn tap(row: u32, shifted: u32) -> f32 { return load_weightT(row % C * K + min(max(shifted, lead) - lead, P)); }

{{include "staging.wgsl"}}
fn keep(row: u32, i: u32) {
  let at = (L - 1) % tile + 1 + lead + i;
  let value = staged[slot(at / 4)][at % 4];
  if (i < P) { store_presentStateT(row * P + i, value); }
}

@compute @workgroup_size(tiledWorkgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group) / tiles;
  let start = groupIndex(group) % tiles * tile;
  if (row >= B * C) { return; }

  {{- range .stageRounds}}
  let item{{.}} = lane + {{.}} * tiledWorkgroupSize;
  let t{{.}} = i32(start + together * item{{.}}) - 4 * back;
  let loaded{{.}} = fetch(row, t{{.}}, {{.}} * together * tiledWorkgroupSize < 4 * back);
  {{- end}}
  let initial = vec4(bias(row));
  {{- range .tapRounds}}
  let first{{.}} = 4 * (lane + {{.}} * tiledWorkgroupSize);
  taps[first{{.}} / 4] = vec4(tap(row, first{{.}}), tap(row, first{{.}} + 1), tap(row, first{{.}} + 2), tap(row, first{{.}} + 3));
  {{- end}}
  {{- range .stageRounds}}
  if (together * item{{.}} < tile + 4 * back) { stage(item{{.}}, loaded{{.}}); }
  {{- end}}
  workgroupBarrier();

  if (start + tile >= L) { // the last tile has all of the present state staged
    {{- range .stateRounds}}
    keep(row, lane + {{.}} * tiledWorkgroupSize);
    {{- end}}
  }

  let own = lane * (quads + padding); // with constants added, Chrome can tell the range and does not clamp
  {{- range .quads}}
  var even{{.}} = initial;
  var odd{{.}} = vec4f();
  let x{{.}} = vector(staged[own + {{.}}]);
  {{- end}}
  {{- range $q := add .back 1}}
  let w{{$q}} = taps[{{$q}}];
  {{- if lt $q $.back}}
  let x{{add $q $.quads}} = vector(staged[own + {{add $q $.quads}} + {{div (add $q $.quads) $.quads}} * padding]);
  {{- end}}
  {{- range $j := 4}}{{$shifted := add (mul 4 $q) $j}}{{if and (ge $shifted $.lead) (le $shifted (mul 4 $.back))}}
  {{range $r := $.quads}}{{$x := add $q $r -}}
  {{if mod $j 2}}odd{{else}}even{{end}}{{$r}} += w{{$q}}[{{$j}}] * {{if $j}}vec4(x{{$x}}.{{slice "xyzw" $j}}, x{{add $x 1}}.{{slice "xyzw" 0 $j}}){{else}}x{{$x}}{{end}}; {{end}}
  {{- end}}{{end}}
  {{- end}}
  save(row, start, lane, array({{range .quads}}activate4(even{{.}} + odd{{.}}), {{end}}));
}
