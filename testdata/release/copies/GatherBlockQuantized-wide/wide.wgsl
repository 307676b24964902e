// Each thread makes groups of four outputs of one line, so it looks the row up
// once, and stores each group at once. The groups are aligned in the output,
// which is most of the traffic. Where lines are not a multiple of four long, the
// codes are shifted into place, and the first workgroups write the groups that
// two lines share.

{{include "codes.wgsl"}}
const linesPerRow = inner / cols;

// Four outputs from column col of an output line. Those past the line's end mean nothing.
fn dequantize4(outputLine: u32, col: u32) -> vec4f {
  let row = lookUp(outputLine / linesPerRow);
  let line = min(row, rows - 1) * linesPerRow + outputLine % linesPerRow;
  let at = line * cols + col;
  let shift = at % perWord * bits;
  var word = dataT[at / perWord] >> shift;
  let block = col / blockSize;
  var zero = vec4(zeroPoint(line * zeroStride + block));
  var scale = vec4(load_scalesT(line * blocks + block));
{{- if mod .cols 4}}
  word |= (dataT[at / perWord + 1] << 1) << (31 - shift);
  let inNext = col % blockSize + vec4u(0, 1, 2, 3) >= vec4(blockSize);
  zero = select(zero, vec4(zeroPoint(line * zeroStride + block + 1)), inNext);
  scale = select(scale, vec4(load_scalesT(line * blocks + block + 1)), inNext);
{{- end}}
  let codes = vec4(field(word, 0), field(word, 1), field(word, 2), field(word, 3));
  return select(vec4f(), (codes - zero) * scale, row < rows);
}

{{- if mod .cols 4}}
// Writes the group that holds the end of one output line and the start of the next, if there is one.
fn writeSeam(outputLine: u32) {
  let left = (outputLine + 1) * cols % 4;
  if (outputLine >= lines || left == 0) { return; }
  let end = dequantize4(outputLine, cols - left);
  let next = dequantize4(outputLine + 1, 0);
  let joined = select(select(vec4(end.xyz, next.x), vec4(end.xy, next.xy), left == 2), vec4(end.x, next.xyz), left == 1);
  store4_outputT((outputLine + 1) * cols - left, joined);
}
{{- end}}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
{{- if mod .cols 4}}
  if (groupIndex(group) < seamGroups) {
    writeSeam(groupIndex(group) * workgroupSize + lane);
    return;
  }
{{- end}}
  let thread = (groupIndex(group) - seamGroups) * workgroupSize + lane;
  let outputLine = thread / lanes;
  if (!noneSpare && outputLine >= lines) { return; }
  let firstCol = {{if mod .cols 4}}(4 - outputLine * cols % 4) % 4 + {{end}}thread % lanes * 4;
  {{- range .quads}}
  let col{{.}} = firstCol + {{.}} * lanes * 4;
  let values{{.}} = dequantize4(outputLine, col{{.}});
  {{- end}}
  {{- range .quads}}
  if (cols % (4 * quads) == 0 || col{{.}} + 4 <= cols) { store4_outputT(outputLine * cols + col{{.}}, values{{.}}); }
  {{- end}}
}
