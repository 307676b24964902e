// For many rows. A workgroup stages a tile of A and a tile of decoded weights,
// so each weight is decoded once for tileM rows, and each thread keeps a block
// of outputs in registers. The next tile's loads are in flight while this one is
// multiplied. Weights are loaded two turns ahead, since compilers move loads to the turn's end.

{{include "weights.wgsl"}}
{{include "activations.wgsl"}}
{{include "share.wgsl"}}
const depthQuads = tileK / 4;

// Four neighbouring rows or columns at one step along K. It is an array, because
// threads may not write parts of one vector; compilers still read it at once.
alias Quad = array<f32, 4>;
var<workgroup> tileA: array<array<array<Quad, pitch>, tileK>, buffers>;
var<workgroup> tileW: array<array<array<Quad, tileN / 4>, tileK>, buffers>;

fn fetchA(item: u32, m0: u32, k0: u32, ragged: bool) -> vec4f {
  return activations(m0 + item / depthQuads, k0 + item % depthQuads * 4, ragged);
}

fn stageA(side: u32, item: u32, values: vec4f) {
  if (itemsA % workgroupSize != 0 && item >= itemsA) { return; }
  let row = item / depthQuads;
  {{- range 4}}
  tileA[side % buffers][item % depthQuads * 4 + {{.}}][row / 4][row % 4] = values[{{.}}];
  {{- end}}
}

// Neighbouring threads take the chunks of one column, so that a load touches fewer columns.
fn fetchW(item: u32, n0: u32, k0: u32, ragged: bool) -> Chunk {
  return loadChunk(n0 + item / chunks, k0 + item % chunks * 8 * words, ragged);
}

fn stageW(side: u32, item: u32, chunk: Chunk) {
  if (itemsW % workgroupSize != 0 && item >= itemsW) { return; }
  let column = item / chunks % tileN;
  {{- range mul 8 .words}}
  let w{{.}} = weight(chunk, {{.}});
  {{- end}}
  {{- range mul 8 .words}}
  tileW[side % buffers][item % chunks * 8 * words + {{.}}][column / 4][column % 4] = w{{.}};
  {{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let share = shareOf(group);
  if (share.split >= splits || share.n0 >= N) { return; }
  // Two neighbouring threads share their columns, which halves the reads of tileW.
  let columnLane = lane / 2 % columnLanes;
  let rowLane = lane / (2 * columnLanes) * 2 + lane % 2;
  // Rows are dealt out in fours, and what is left of them singly.
  {{- $inFours := mul 4 (div .rowsPerThread 4)}}{{$columns := mul 4 .quads}}
  {{- range .rowsPerThread}}
  let row{{.}} = {{if lt . $inFours}}({{div . 4}} * rowLanes + rowLane) * 4 + {{mod . 4}}{{else}}{{.}} * rowLanes + rowLane{{end}};
  {{- end}}

  {{- range .loadsA}}
  var nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, firstK(share), !evenK);
  {{- end}}
  {{- range .loadsW}}
  var nextW{{.}} = fetchW(lane + {{.}} * workgroupSize, share.n0, firstK(share), !evenK);
  var laterW{{.}} = fetchW(lane + {{.}} * workgroupSize, share.n0, kAfter(share, 0), false);
  {{- end}}
  {{- range $m := .rowsPerThread}}
  {{range $columns}}var sum{{$m}}_{{.}} = 0f; {{end}}
  {{- end}}
  fillBook(lane);
  workgroupBarrier();

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers;
    {{- range .loadsW}}
    stageW(side, lane + {{.}} * workgroupSize, nextW{{.}});
    {{- end}}
    {{- range .loadsA}}
    stageA(side, lane + {{.}} * workgroupSize, nextA{{.}});
    {{- end}}
    workgroupBarrier();
    {{- range .loadsA}}
    nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, kAfter(share, turn), false);
    {{- end}}
    {{- range .loadsW}}
    nextW{{.}} = laterW{{.}};
    laterW{{.}} = fetchW(lane + {{.}} * workgroupSize, share.n0, kAfter(share, turn + 1), false);
    {{- end}}
    // Going to and fro, each multiply-add shares an operand with the one before, which spares the
    // register file. How much of the order a compiler keeps differs, so the direction is a tunable.
    {{- range $step := .tileK}}
    {
      {{- range $.rowsPerThread}}
      let a{{.}} = tileA[side][{{$step}}]{{if lt . $inFours}}[{{div . 4}} * rowLanes + rowLane][{{mod . 4}}]{{else}}[row{{.}} / 4][row{{.}} % 4]{{end}};
      {{- end}}
      {{- range $columns}}
      let w{{.}} = tileW[side][{{$step}}][{{div . 4}} * columnLanes + columnLane][{{mod . 4}}];
      {{- end}}
      {{- $outer := $columns}}{{$inner := $.rowsPerThread}}{{if $.byRows}}{{$outer = $.rowsPerThread}}{{$inner = $columns}}{{end}}
      {{- range $i := $outer}}
      {{range $j := $inner}}{{if mod $i 2}}{{$j = sub (sub $inner 1) $j}}{{end}}{{$m := $j}}{{$n := $i}}{{if $.byRows}}{{$m = $i}}{{$n = $j}}{{end -}}
      sum{{$m}}_{{$n}} = fma(a{{$m}}, w{{$n}}, sum{{$m}}_{{$n}}); {{end}}
      {{- end}}
    }
    {{- end}}
    if (buffers == 1) { workgroupBarrier(); }
  }

  {{- range $m := .rowsPerThread}}{{range $q := $.quads}}
  store(share, row{{$m}}, ({{$q}} * columnLanes + columnLane) * 4, vec4({{range 4}}sum{{$m}}_{{add (mul 4 $q) .}}, {{end}}));
  {{- end}}{{end}}
}
