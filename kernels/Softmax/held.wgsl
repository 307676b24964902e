{{include "layout.wgsl"}}
{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=maxAcross" "JOIN=max" "BUFFER=tops"}}
{{include "across_lanes.wgsl" "ACROSS=sumAcross" "JOIN=add" "BUFFER=sums"}}
var<private> held: array<Piece, pieces>;

// Neighbours in memory should go to neighbouring threads. Unless the axis is the last,
// those are different rows, so the threads are numbered anew with the rows taking turns.
fn threadOf(index: u32) -> u32 {
  const rowsPerGroup = workgroupSize / lanes;
  return select(index % rowsPerGroup * lanes + index / rowsPerGroup, index, inner == 1);
}

// Loads a thread's pieces, with no branch between the loads, and returns their greatest element.
fn hold(share: Share) -> f32 {
  var top = Piece(LOWEST);
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = select(Piece(LOWEST), {{.load}}_x(flatten(share.row, columnOf(share, p))), inRow(share, p));
    top = max(top, held[p]);
  }
  return maxOf(top);
}

// Turns each held element into exp(element - top), and returns their sum.
fn exponentiate(share: Share, top: f32) -> f32 {
  var sum = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = select(Piece(), exp(held[p] - top), inRow(share, p));
    sum += held[p];
  }
  return sumOf(sum);
}
