// For float16 on the matrix units. A workgroup stages a tile of A and a tile of
// weights decoded to float16, while the next tiles' loads are in flight. Each
// subgroup keeps blocksM by blocksN matrices of float32 sums. With few rows,
// the subgroups take slices of K instead of more outputs, and add up at the end.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity); // the offsets are the same throughout a subgroup

{{include "weights.wgsl"}}
{{include "halves.wgsl"}}
{{include "share.wgsl"}}
alias Left = subgroup_matrix_left<f16, matrixK, matrixM>;
alias Right = subgroup_matrix_right<f16, matrixN, matrixK>;
alias Sums = subgroup_matrix_result<f32, matrixN, matrixM>;

// Rows of A and then columns of W, eight values along K in each element. The odd
// pitch spreads rows over the banks. At the end it holds the sums.
var<workgroup> staged: array<vec4u, stagedCount>;

fn pack8(low: vec4f, high: vec4f) -> vec4u {
  return vec4(pack2x16float(low.xy), pack2x16float(low.zw), pack2x16float(high.xy), pack2x16float(high.zw));
}

// Where a row has room, the words of a chunk lie far apart, so that neighbouring threads write
// neighbouring elements. The order along K does not matter, as long as A has the same.
const chunks = tileK / (8 * words);
const dealt = chunks >= 8;

fn fetchA(item: u32, m0: u32, k0: u32, ragged: bool) -> vec4u {
  let eight = select(item % (tileK / 8), item % chunks * words + item / chunks % words, dealt);
  return halves(m0 + item / (tileK / 8), k0 + eight * 8, ragged);
}

fn stageA(side: u32, item: u32, values: vec4u) {
  if (itemsA % workgroupSize == 0 || item < itemsA) { staged[side + item / (tileK / 8) * pitch + item % (tileK / 8)] = values; }
}

fn fetchW(item: u32, n0: u32, k0: u32, ragged: bool) -> Chunk {
  return loadChunk(n0 + item / chunks, k0 + item % chunks * 8 * words, ragged);
}

fn decode(chunk: Chunk) -> array<vec4u, words> {
  return array({{range .words}}pack8(weight4(chunk, {{mul 8 .}}), weight4(chunk, {{add (mul 8 .) 4}})), {{end}});
}

fn stageW(side: u32, item: u32, eights: array<vec4u, words>) {
  if (itemsW % workgroupSize != 0 && item >= itemsW) { return; }
  let first = side + (tileM + item / chunks) * pitch + item % chunks * select(words, 1u, dealt);
  {{- range .words}}
  staged[first + {{.}} * select(1u, chunks, dealt)] = eights[{{.}}];
  {{- end}}
}

const quads = matrixM * matrixN / 4;

// Stores four outputs of the batch of matrices that is staged, added up over the slices.
fn save(i: u32, firstBlock: u32, share: Share) {
  let first = i / (owners * quads) % batch * subgroups * quads + i % (owners * quads);
  let total = bitcast<vec4f>(staged[first]){{range .slices}}{{if .}} + bitcast<vec4f>(staged[first + {{.}} * owners * quads]){{end}}{{end}};
  let block = firstBlock + i / (owners * quads);
  let row = (i / quads % owners / subgroupsN * blocksM + block / blocksN) * matrixM + i % quads / (matrixN / 4);
  let column = (i / quads % subgroupsN * blocksN + block % blocksN) * matrixN + i % (matrixN / 4) * 4;
  if (block < min(firstBlock + batch, blocksM * blocksN)) { store(share, row, column, total); }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(subgroup_id) subgroup: u32) {
  let share = shareOf(group);
  if (share.split >= splits) { return; }
  let slice = subgroup / owners % slices * (steps * matrixK / 8);
  let ownA = subgroup / subgroupsN % subgroupsM * blocksM * matrixM * pitch + slice;
  let ownW = (tileM + subgroup % subgroupsN * blocksN * matrixN) * pitch + slice;

  {{- range .loadsA}}
  var nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, firstK(share), !evenK);
  {{- end}}
  {{- range .loadsW}}
  var nextW{{.}} = fetchW(lane + {{.}} * workgroupSize, share.n0, firstK(share), !evenK);
  {{- end}}
  {{- range $m := .blocksM}}
  {{range $.blocksN}}var sums{{$m}}_{{.}} = Sums(); {{end}}
  {{- end}}
  fillBook(lane);
  workgroupBarrier();

  for (var turn = 0u; turn < turns; turn++) {
    let side = turn % buffers * (tileM + tileN) * pitch;
    {{- range .loadsW}}
    let chunk{{.}} = nextW{{.}};
    nextW{{.}} = fetchW(lane + {{.}} * workgroupSize, share.n0, kAfter(share, turn), false);
    let decoded{{.}} = decode(chunk{{.}});
    {{- end}}
    if (buffers == 1) { workgroupBarrier(); } // only now, so that decoding overlaps the products before it
    {{- range .loadsW}}
    stageW(side, lane + {{.}} * workgroupSize, decoded{{.}});
    {{- end}}
    {{- range .loadsA}}
    stageA(side, lane + {{.}} * workgroupSize, nextA{{.}});
    nextA{{.}} = fetchA(lane + {{.}} * workgroupSize, share.m0, kAfter(share, turn), false);
    {{- end}}
    workgroupBarrier();
    {{- range $step := .steps}}
    {
      let offset = side + {{$step}} * matrixK / 8;
      {{- range $.blocksN}}
      let w{{.}} = subgroupMatrixLoad<Right, col_major>(&staged, ownW + offset + {{.}} * matrixN * pitch, pitch);
      {{- end}}
      {{- range $m := $.blocksM}}
      let a{{$m}} = subgroupMatrixLoad<Left, row_major>(&staged, ownA + offset + {{$m}} * matrixM * pitch, pitch);
      {{- range $.blocksN}}
      sums{{$m}}_{{.}} = subgroupMatrixMultiplyAccumulate(a{{$m}}, w{{.}}, sums{{$m}}_{{.}});
      {{- end}}
      {{- end}}
    }
    {{- end}}
  }

  {{- $blocks := mul .blocksM .blocksN}}{{range $block := $blocks}}{{$item := mod $block $.batch}}
  {{- if not $item}}
  workgroupBarrier();
  {{- end}}
  subgroupMatrixStore<row_major>(&staged, ({{$item}} * subgroups + subgroup % subgroups) * quads, sums{{div $block $.blocksN}}_{{mod $block $.blocksN}}, matrixN / 4);
  {{- if or (eq (add $item 1) $.batch) (eq (add $block 1) $blocks)}}
  workgroupBarrier();
  {{- range $.saves}}
  save(lane + {{.}} * workgroupSize, {{sub $block $item}}, share);
  {{- end}}
  {{- end}}
  {{- end}}
}
