// tiled.wgsl's arithmetic on codes. A step is a word of four, without a sign, and the zero points are taken off at the end:
// sum((a-p)*(w-q)) = sum(a*w) - q*sum(a) - p*sum(w) + terms*p*q, in wrapping integers.
// The operator declares zeroOfRow and zeroOfColumn. Past the end of K, one of the factors must hold its zero point.

var<private> rowSums: array<i32, rowsPerThread>;
var<private> columnSums: array<i32, columnsPerThread>;

fn addDot(a: i32, w: i32, sum: i32) -> i32 { return sum + bitcast<i32>(dot4U8Packed(bitcast<u32>(a), bitcast<u32>(w))); }

fn addCodes(a: StepOfA, w: array<i32, columnsPerThread>) {
  const ones = 0x01010101;
  @unroll for (var m = 0u; m < rowsPerThread; m++) { rowSums[m] = addDot(a[m], ones, rowSums[m]); }
  @unroll for (var n = 0u; n < columnsPerThread; n++) { columnSums[n] = addDot(w[n], ones, columnSums[n]); }
}

fn takeOffZeroPoints(sums: ptr<function, Sums>, share: Share, lane: u32) {
  const ownTerms = 4 * turns * sliceSteps;
  var p: array<i32, rowsPerThread>;
  @unroll for (var m = 0u; m < rowsPerThread; m++) { p[m] = zeroOfRow(rowWithin(share.m0 + rowOf(m, rowLaneOf(lane)))); }
  @unroll for (var n = 0u; n < columnsPerThread; n++) {
    let q = zeroOfColumn(columnWithin(share.n0 + (n / 4 * columnLanes + columnLaneOf(lane)) * 4 + n % 4));
    @unroll for (var m = 0u; m < rowsPerThread; m++) {
      (*sums)[m * quads + n / 4][n % 4] -= q * rowSums[m] + p[m] * (columnSums[n] - ownTerms * q);
    }
  }
}
