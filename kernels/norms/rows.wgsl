// A row is read once, and stays in its threads' registers while they add up its squares.
// All that does not need that sum comes before it, so that only a product and a store are left.
{{if .shuffles}}enable subgroups;{{end}}

{{include "held.wgsl"}}
{{include "walk.wgsl" "OFFSET=scaleOffset" "STRIDES=scaleStrides"}}
{{- if .hasSkip}}
fn weight(row: u32, column: u32) -> Piece { return {{.load}}_gammaT(column); }

fn write(i: u32, normalised: Piece) { {{.store}}_outputT(i, normalised); }
{{- else}}
fn weight(row: u32, column: u32) -> Piece {
  const sameInEveryRow = scale_count == width && dims[rank - 1] == width && scaleStrides[rank - 1] == 1;
  return {{.load}}_scale(select(scaleOffset(row * width + column), column, sameInEveryRow));
}

fn write(i: u32, normalised: Piece) { {{.store}}_y(i, normalised); }
{{- end}}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  var weighted: array<Piece, pieces>;
  @unroll for (var p = 0u; p < pieces; p++) { weighted[p] = weight(share.row, columnOf(share, p)); }
  var squares = hold(share);
  @fold if (parts > 1) {
    squares = 0;
    for (var part = share.lane; part < parts; part += lanes) { squares += load_partSums(share.row * parts + part); }
  }
  @unroll for (var p = 0u; p < pieces; p++) {
    weighted[p] *= held[p];
    if (hasResidual) {
      if (owns(share, p)) { {{.store}}_residualT(share.row * width + columnOf(share, p), held[p]); }
    }
  }
  let inverseRMS = inverseSqrt(sumAcross(squares, thread) / width + epsilon);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { write(share.row * width + columnOf(share, p), weighted[p] * inverseRMS); }
  }
}
