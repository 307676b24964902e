// One thread for four rows of one output column.

{{include "bound.wgsl"}}
{{include "product/plain_sums.wgsl"}}
{{include "batch.wgsl"}}
// The terms, and their magnitudes.
alias Sums = mat2x4f;

const pieces = K;

fn piece(rows: vec4u, column: u32, k: u32) -> Sums {
  let at = firstA + rows * K + k;
  let terms = vec4(load_a(at.x), load_a(at.y), load_a(at.z), load_a(at.w)) * load_b(firstB + k * N + column);
  return Sums(terms, abs(terms));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const rowFours = (M + 3) / 4;
  let thread = groupIndex(group) * workgroupSize + lane;
  let batch = thread / N / rowFours;
  let firstRow = thread / N % rowFours * 4;
  let column = thread % N;
  if (batch >= batches) { return; }
  selectBatch(batch);
  let sums = addPieces(fourRows(firstRow), column);
  for (var r = 0u; r < min(4, M - firstRow); r++) {
    let i = (batch * M + firstRow + r) * N + column;
    store_y(i, sums[0][r]);
    store_bound_y(i, sumBound(sums[1][r], K));
  }
}
