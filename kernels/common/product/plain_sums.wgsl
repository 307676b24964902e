// The outer loops of the products' plain variants. A thread takes four rows of one column,
// since sharing a weight among rows shortens the time that a CPU takes to check a large case.
//
// The including file cuts a sum into `pieces`. Its function piece(rows, column, i) gives, for each
// row, the sum of that piece's terms and what their error bound needs, as the columns of a `Sums`.

// lavapipe ends a shader's loops after 65,535 turns.
const piecesPerTurn = 1 + pieces / 60000;
// Adding runs of sqrt(pieces) stays within the bound even if every rounding goes one way.
const run = piecesPerTurn * (1 + u32(sqrt(f32(pieces))) / piecesPerTurn);

fn addPieces(rows: vec4u, column: u32) -> Sums {
  var sums = Sums();
  for (var first = 0u; first < pieces; first += run) {
    var part = Sums();
    let end = min(first + run, pieces);
    for (var i = first; i < end; i += piecesPerTurn) {
      @unroll for (var j = 0u; j < piecesPerTurn; j++) {
        if (j == 0 || i + j < end) { part += piece(rows, column, i + j); }
      }
    }
    sums += part;
  }
  return sums;
}

// Four rows from `first` on. Those past the last repeat it.
fn fourRows(first: u32) -> vec4u { return min(first + vec4u(0, 1, 2, 3), vec4(M - 1)); }
