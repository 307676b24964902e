// tiled.wgsl's arithmetic on codes. A step is a word of four, without a sign, and the zero points are taken off at the end:
// sum((a-p)*(w-q)) = sum(a*w) - q*sum(a) - p*sum(w) + count*p*q, in wrapping integers.
// The operator declares zeroOfRow and zeroOfColumn. Past the end of K, the rows must hold their zero points.

// A thread stages the same rows and columns in every turn, so it adds up their codes on the way.
var<private> ownRowSums: array<i32, loadsA>;
var<private> ownColumnSums: array<Quad, loadsW>;
var<workgroup> rowSums: array<atomic<i32>, tileM>;
var<workgroup> columnSums: array<atomic<i32>, tileN>;

fn addDot(a: i32, w: i32, sum: i32) -> i32 { return sum + bitcast<i32>(dot4U8Packed(bitcast<u32>(a), bitcast<u32>(w))); }

fn addUpCodes(a: TileA, w: TileW) {
  const ones = 0x01010101;
  @unroll for (var j = 0u; j < 4; j++) {
    @unroll for (var i = 0u; i < loadsA; i++) { ownRowSums[i] = addDot(a[i][j], ones, ownRowSums[i]); }
    @unroll for (var i = 0u; i < loadsW; i++) { ownColumnSums[i][j] = addDot(fourUnscaled(w[i], 0, 0)[j], ones, ownColumnSums[i][j]); }
  }
}

fn joinCodeSums(lane: u32) {
  @unroll for (var i = 0u; i < loadsA; i++) {
    let item = lane + i * workgroupSize;
    if (hasItem(item, itemsA)) { atomicAdd(&rowSums[rowOfItem(item)], ownRowSums[i]); }
  }
  @unroll for (var i = 0u; i < loadsW; i++) {
    let at = placeOfChunk(lane, i);
    @unroll for (var j = 0u; j < 4; j++) {
      if (at.needed) { atomicAdd(&columnSums[4 * at.chunk + j], ownColumnSums[i][j]); }
    }
  }
  workgroupBarrier();
}

// Four sums of a share, less what the zero points gave them.
fn withoutZeroPoints(share: Share, row: u32, column: u32, sums: vec4i) -> vec4i {
  const count = 4 * turns * tileK;
  var centred = sums;
  let p = zeroOfRow(rowWithin(share.m0 + row));
  @unroll for (var j = 0u; j < 4; j++) {
    let q = zeroOfColumn(columnWithin(share.n0 + column + j));
    centred[j] -= q * atomicLoad(&rowSums[row]) + p * (atomicLoad(&columnSums[column + j]) - count * q);
  }
  return centred;
}
