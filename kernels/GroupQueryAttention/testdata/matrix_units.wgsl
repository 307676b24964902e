// Stands in for ../matrix_units.wgsl on a device without matrix units. Each thread keeps a run of one row of the sums.

var<private> inWorkgroup: u32;
const sumQuads = matrixM * matrixN / 4 / subgroupMax;
fn ownRow() -> u32 { return inWorkgroup % matrixM; }
fn ownQuad() -> u32 { return inWorkgroup % subgroupMax / matrixM * sumQuads; }

alias Left = array<vec4u, matrixK / 8>; // the thread's row
struct Right { at: u32, ofKeys: bool }
alias Sums = array<vec4f, sumQuads>;

fn loadQueries(subgroup: u32, at: u32) -> Left {
  var row: Left;
  for (var i = 0u; i < matrixK / 8; i++) { row[i] = products[subgroup][at + ownRow() * productPitch + i]; }
  return row;
}

fn loadWeights(subgroup: u32, at: u32) -> Left {
  var row: Left;
  for (var i = 0u; i < matrixK / 8; i++) { row[i] = weights[subgroup][at + ownRow() * weightPitch + i]; }
  return row;
}

fn loadKeys(at: u32) -> Right { return Right(at, true); }
fn loadValues(at: u32) -> Right { return Right(at, false); }

fn loadSums(subgroup: u32, m: u32, n: u32) -> Sums {
  var sums: Sums;
  for (var q = 0u; q < sumQuads; q++) { sums[q] = bitcast<vec4f>(products[subgroup][(m * matrixM + ownRow()) * productPitch + n * matrixN / 4 + ownQuad() + q]); }
  return sums;
}

fn storeSums(subgroup: u32, m: u32, n: u32, sums: Sums) {
  for (var q = 0u; q < sumQuads; q++) { products[subgroup][(m * matrixM + ownRow()) * productPitch + n * matrixN / 4 + ownQuad() + q] = bitcast<vec4u>(sums[q]); }
}

fn half(eight: vec4u, i: u32) -> f32 { return unpack2x16float(eight[i / 2 % 4])[i % 2]; }

fn subgroupMatrixMultiplyAccumulate(left: Left, right: Right, sums: Sums) -> Sums {
  var result = sums;
  for (var i = 0u; i < 4 * sumQuads * matrixK; i++) {
    let k = i % matrixK;
    let n = ownQuad() * 4 + i / matrixK;
    var factor: f32;
    if (right.ofKeys) { factor = half(keys[right.at + n * keyPitch + k / 8], k); } else { factor = half(values[right.at + k * valuePitch + n / 8], n); }
    result[i / matrixK / 4][n % 4] += half(left[k / 8], k) * factor;
  }
  return result;
}

var<workgroup> shuffled: array<f32, threads>;

fn subgroupShuffleXor(value: f32, mask: u32) -> f32 {
  workgroupBarrier();
  shuffled[inWorkgroup] = value;
  workgroupBarrier();
  return shuffled[inWorkgroup ^ mask];
}
