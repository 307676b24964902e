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
  @fold if (cols % 4 != 0) {
    word |= (dataT[at / perWord + 1] << 1) << (31 - shift);
    let inNext = col % blockSize + vec4u(0, 1, 2, 3) >= vec4(blockSize);
    zero = select(zero, vec4(zeroPoint(line * zeroStride + block + 1)), inNext);
    scale = select(scale, vec4(load_scalesT(line * blocks + block + 1)), inNext);
  }
  let codes = vec4(field(word, 0), field(word, 1), field(word, 2), field(word, 3));
  return select(vec4f(), (codes - zero) * scale, row < rows);
}

// Writes the group that holds the end of one output line and the start of the next, if there is one.
fn writeSeam(outputLine: u32) {
  let left = (outputLine + 1) * cols % 4;
  if (outputLine >= lines || left == 0) { return; }
  let end = dequantize4(outputLine, cols - left);
  let next = dequantize4({{if mod (mul .lines .cols) 4}}min(outputLine + 1, lines - 1){{else}}outputLine + 1{{end}}, 0);
  let joined = select(select(vec4(end.xyz, next.x), vec4(end.xy, next.xy), left == 2), vec4(end.x, next.xyz), left == 1);
  store4_outputT((outputLine + 1) * cols - left, joined);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  @fold if (seamGroups > 0) {
    if (groupIndex(group) < seamGroups) {
      writeSeam(groupIndex(group) * workgroupSize + lane);
      return;
    }
  }
  let thread = (groupIndex(group) - seamGroups) * workgroupSize + lane;
  let outputLine = thread / lanes;
  if (!noneSpare && outputLine >= lines) { return; }
  let firstCol = select((4 - outputLine * cols % 4) % 4, 0, cols % 4 == 0) + thread % lanes * 4;
  var values: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) { values[q] = dequantize4(outputLine, firstCol + q * lanes * 4); }
  @unroll for (var q = 0u; q < quads; q++) {
    let col = firstCol + q * lanes * 4;
    if (cols % (4 * quads) == 0 || col + 4 <= cols) { store4_outputT(outputLine * cols + col, values[q]); }
  }
}
