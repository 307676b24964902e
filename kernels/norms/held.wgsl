{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=sumAcross" "JOIN=add" "BUFFER=sums"}}
var<private> held: array<Piece, pieces>;

// A piece of what is normalised.
fn fetch(row: u32, column: u32) -> Piece {
{{- if .hasSkip}}
  let skipRow = row % (skipT_count / width);
  let sum = {{.load}}_inputT(row * width + column) + {{.load}}_skipT(skipRow * width + column);
  return sum{{if .hasBias}} + {{.load}}_biasT(column){{end}};
{{- else}}
  return {{.load}}_x(row * width + column);
{{- end}}
}

// Loads a thread's pieces, with no branch between the loads, and returns the sum of their squares.
fn hold(share: Share) -> f32 {
  var squares = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = select(Piece(), fetch(share.row, columnOf(share, p)), inRow(share, p));
    squares += held[p] * held[p];
  }
  return sumOf(squares);
}
