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
{{include "share.wgsl"}}
// Tiles of A, as [side][row][four steps of a chunk][depth lane]. At the end, the sums.
var<workgroup> staged: array<vec4f, stagedCount>;

{{include "reduce.wgsl"}}
fn fetchA(item: u32, m0: u32, k0: u32, ragged: bool) -> vec4f {
  return activations(m0 + item / (tileK / 4), k0 + item % (tileK / 4) * 4, ragged);
}

fn stageA(side: u32, item: u32, values: vec4f) {
  if (itemsA % workgroupSize != 0 && item >= itemsA) { return; }
  staged[side + (item / (tileK / 4) * 2 * words + item % (2 * words)) * pitch + item / (2 * words) % depthLanes] = values;
}

// Whether a late scale is due after step j of a chunk, since the next weight may have another.
fn endsPart(j: u32, ownColumn: u32) -> bool { return j + 1 == 8 * words || (j + 1 + skew(ownColumn)) % grain == 0; }

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let share = shareOf(group);
  if (share.split >= splits) { return; }
  let n = share.n0 + (lane / (near * depthLanes) * near + lane % near) * ownColumns;
  let depthLane = lane / near % depthLanes;
  var k = firstK(share) + depthLane * 8 * words;
  {{- range .ownColumns}}
  var next{{.}} = loadChunk(n + {{.}}, k - skew({{.}}), !evenK);
  {{- end}}
  {{- range .loadsA}}
  var nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, firstK(share), !evenK);
  {{- end}}
  {{- range .sums}}
  var sum{{.}} = vec4f();
  {{- end}}
  fillBook(lane);
  if (staging == 0) { workgroupBarrier(); }

  for (var turn = 0u; turn < turns; turn++) {
    {{- if .staging}}
    let side = turn % staging * tileM * 2 * words * pitch;
    {{- range .loadsA}}
    stageA(side, lane + {{.}} * workgroupSize, nextA{{.}});
    {{- end}}
    workgroupBarrier();
    {{- end}}
    let nextK = kAfter(share, turn) + depthLane * 8 * words;
    {{- range .ownColumns}}
    let chunk{{.}} = next{{.}};
    {{- if gt $.turns 1}} next{{.}} = loadChunk(n + {{.}}, nextK - skew({{.}}), false);{{end}}
    {{- end}}
    {{- range .loadsA}}
    nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, kAfter(share, turn), false);
    {{- end}}
    if (!manyIdle || k < K) { // a thread past the end of K has nothing to add
      {{- $decode := "weight"}}{{$into := "sum"}}{{if .lateScale}}{{$decode = "unscaled"}}{{$into = "part"}}{{range .sums}}
      var part{{.}} = vec4f();
      {{- end}}{{end}}
      {{- range $step := mul 2 .words}}
      {
        {{- range $.tileM}}
        let a{{.}} = {{if $.staging}}staged[side + ({{.}} * 2 * words + {{$step}}) * pitch + depthLane]
          {{- else}}activations(share.m0 + {{.}}, k + {{mul 4 $step}}, !evenK && turn == 0){{end}};
        {{- end}}
        {{- range $j := 4}}{{range $q := $.quads}}
        let w{{$j}}_{{$q}} = vec4({{range 4}}{{$c := add (mul 4 $q) .}}{{$decode}}(chunk{{$c}}, {{add (mul 4 $step) $j}} + skew({{$c}})), {{end}});
        {{- end}}{{end}}
        {{- range $j := 4}}{{range $m := $.tileM}}{{range $q := $.quads}}{{$sum := add (mul $m $.quads) $q}}{{$at := add (mul 4 $step) $j}}
        {{$into}}{{$sum}} = fma(vec4(a{{$m}}[{{$j}}]), w{{$j}}_{{$q}}, {{$into}}{{$sum}});
        {{- if and $.lateScale (or (not $.aligned) (eq (add $at 1) (mul 8 $.words)))}}{{range 4}}{{$c := add (mul 4 $q) .}}
        if (endsPart({{$at}}, {{$c}})) { sum{{$sum}}[{{.}}] += part{{$sum}}[{{.}}] * scaleOf(chunk{{$c}}, {{$at}} + skew({{$c}})); part{{$sum}}[{{.}}] = 0; }
        {{- end}}{{end}}
        {{- end}}{{end}}{{end}}
      }
      {{- end}}
    }
    if (staging == 1) { workgroupBarrier(); }
    k = nextK;
  }
  if (staging == 2) { workgroupBarrier(); }

  {{- range .sums}}{{$item := mod . $.batch}}
  staged[{{$item}} * workgroupSize + lane] = sum{{.}};
  {{- if or (eq (add $item 1) $.batch) (eq (add . 1) $.sums)}}
  addRuns(lane, {{sub . $item}}, {{add $item 1}});
  {{- end}}
  {{- end}}
  {{- range .saves}}
  save(lane + {{.}} * workgroupSize, share);
  {{- end}}
}
