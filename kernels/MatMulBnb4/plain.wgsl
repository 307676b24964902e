// One thread for four rows of one output column, which decodes its weights one by one.

{{include "bound.wgsl"}}
{{include "product/plain_sums.wgsl"}}
{{include "book.wgsl"}}
// The terms, their magnitudes and their squares.
alias Sums = mat3x4f;

const pieces = depth;

fn piece(rows: vec4u, column: u32, j: u32) -> Sums {
  let f = {{if .transB}}column * K + j{{else}}j * K + column{{end}};
  // The high half of a byte comes first. Shifts stand for divisions, which a CPU does one lane at a time.
  let code = (load_bT(f >> 1) >> (4 - (f & 1) * 4)) & 15;
  let weight = book[code] * load_absmaxT(f >> countTrailingZeros(u32(blockSize)));
  let at = rows * depth + j;
  let terms = vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w)) * weight;
  return Sums(terms, abs(terms), terms * terms);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  fillBook(lane);
  workgroupBarrier();
  let thread = groupIndex(group) * workgroupSize + lane;
  let firstRow = thread / width * 4;
  let column = thread % width;
  if (firstRow >= M) { return; }
  let sums = addPieces(fourRows(firstRow), column);
  for (var r = 0u; r < min(4, M - firstRow); r++) {
    var bound = sumBound(sums[1][r], depth);
    if (float16) { bound += halfFactorsBound(sums[0][r], sums[1][r], sums[2][r]); }
    store_yT((firstRow + r) * width + column, sums[0][r]);
    store_bound_yT((firstRow + r) * width + column, bound);
  }
}
