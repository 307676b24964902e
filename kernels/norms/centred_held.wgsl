// A thread's pieces of a row whose mean is taken away.
{{include "held.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=squaresAcross" "JOIN=add" "BUFFER=squareSums"}}
// Loads the pieces, and returns their sum.
fn holdAndSum(share: Share) -> f32 {
  _ = hold(share);
  var sum = Piece();
  @unroll for (var p = 0u; p < pieces; p++) { sum += held[p]; }
  return sumOf(sum);
}

// Takes a mean away from the pieces, and returns the sum of their squares.
fn centre(share: Share, average: f32) -> f32 {
  var squares = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = select(Piece(), held[p] - average, inRow(share, p));
    squares += held[p] * held[p];
  }
  return sumOf(squares);
}

fn lengthOf(part: u32) -> f32 {
  const most = lanes * pieces * pieceSize;
  return f32(min(most, width - part * most));
}
