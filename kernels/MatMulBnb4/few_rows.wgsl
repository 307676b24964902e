// For few rows, where there are too few outputs to fill the GPU. A workgroup's
// threads divide K among them, besides some columns. Each decodes its weights
// straight into registers and uses them for all tileM rows. The threads' sums
// meet in workgroup memory at the end. With more rows, reading A is the limit,
// so it is staged. With the fewest, scaling sums is less work than scaling weights.
//
// `near` neighbouring threads take different columns, and the next ones go along K.
// A load costs a turn of the cache for each column that it touches, so they are few.

{{include "weights.wgsl"}}
{{include "activations.wgsl"}}
// Tiles of A, as [side][row][four steps of a chunk][depth lane]. At the end, the sums.
var<workgroup> staged: array<vec4f, stagedCount>;

{{include "reduce.wgsl"}}
fn fetchA(item: u32, m0: u32, turn: u32) -> vec4f { return activations(m0 + item / (stride / 4), turn * stride + item % (stride / 4) * 4); }

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let m0 = groupIndex(group) % rowTiles * tileM;
  let n0 = groupIndex(group) / rowTiles * columnLanes * 4 * quads;
  let n = n0 + (lane / (near * depthLanes) * near + lane % near) * 4 * quads;
  let depthLane = lane / near % depthLanes;
  var k = depthLane * 8 * words;
  {{- range mul 4 .quads}}
  var next{{.}} = loadChunk(n + {{.}}, k);
  {{- end}}
  {{- range .loadsA}}
  var nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, m0, 0);
  {{- end}}
  {{- range .sums}}
  var sum{{.}} = vec4f();
  {{- end}}
  loadBook(lane);

  for (var turn = 0u; turn < turns; turn++) {
    {{- if .staging}}
    let side = turn % staging * tileM * 2 * words * pitch;
    {{- range .loadsA}}
    if (itemsA % workgroupSize == 0 || lane + {{.}} * workgroupSize < itemsA) {
      let item = lane + {{.}} * workgroupSize;
      staged[side + (item / (stride / 4) * 2 * words + item % (2 * words)) * pitch + item / (2 * words) % depthLanes] = nextA{{.}};
    }
    {{- end}}
    workgroupBarrier();
    {{- end}}
    {{- range mul 4 .quads}}
    let chunk{{.}} = next{{.}};
    {{- if gt $.turns 1}} next{{.}} = loadChunk(n + {{.}}, k + stride);{{end}}
    {{- end}}
    {{- range .loadsA}}
    nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, m0, turn + 1);
    {{- end}}
    {{- $into := "sum"}}{{if .lateScale}}{{$into = "part"}}{{range .sums}}
    var part{{.}} = vec4f();
    {{- end}}{{end}}
    {{- range $step := mul 2 .words}}
    {
      {{- range $.tileM}}
      let a{{.}} = {{if $.staging}}staged[side + ({{.}} * 2 * words + {{$step}}) * pitch + depthLane]{{else}}activations(m0 + {{.}}, k + {{mul 4 $step}}){{end}};
      {{- end}}
      {{- range $j := 4}}{{range $q := $.quads}}
      let w{{$j}}_{{$q}} = vec4({{range 4}}{{if $.lateScale}}unscaled{{else}}weight{{end}}(chunk{{add (mul 4 $q) .}}, {{add (mul 4 $step) $j}}), {{end}});
      {{- end}}{{end}}
      {{- range $j := 4}}{{range $m := $.tileM}}{{range $q := $.quads}}{{$sum := add (mul $m $.quads) $q}}
      {{$into}}{{$sum}} = fma(vec4(a{{$m}}[{{$j}}]), w{{$j}}_{{$q}}, {{$into}}{{$sum}});
      {{- end}}{{end}}{{end}}
    }
    {{- end}}
    {{- if .lateScale}}{{range $sum := .sums}}
    sum{{$sum}} += part{{$sum}} * vec4({{range 4}}chunk{{add (mul 4 (mod $sum $.quads)) .}}.scale, {{end}});
    {{- end}}{{end}}
    if (staging == 1) { workgroupBarrier(); }
    k += stride;
  }
  if (staging == 2) { workgroupBarrier(); }

  {{- range .sums}}{{$item := mod . $.batch}}
  staged[{{$item}} * workgroupSize + lane] = sum{{.}};
  {{- if or (eq (add $item 1) $.batch) (eq (add . 1) $.sums)}}
  addRuns(lane, {{sub . $item}}, {{add $item 1}});
  {{- end}}
  {{- end}}
  {{- range .saves}}
  save(lane + {{.}} * workgroupSize, m0, n0);
  {{- end}}
}
