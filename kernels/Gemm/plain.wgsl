// One thread for four rows of one output column.

{{include "bound.wgsl"}}
{{include "product/plain_sums.wgsl"}}
{{include "addend.wgsl"}}
// The terms, and their magnitudes.
alias Sums = mat2x4f;

const pieces = K;

fn piece(rows: vec4u, column: u32, k: u32) -> Sums {
  let at = select(rows * K + k, k * M + rows, transA);
  let terms = vec4(load_a(at.x), load_a(at.y), load_a(at.z), load_a(at.w)) * load_b(select(k * N + column, column * K + k, transB));
  return Sums(terms, abs(terms));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  let firstRow = thread / N * 4;
  let column = thread % N;
  if (firstRow >= M) { return; }
  let sums = addPieces(fourRows(firstRow), column);
  for (var r = 0u; r < min(4, M - firstRow); r++) {
    let added = addend(firstRow + r, column);
    store_y((firstRow + r) * N + column, alpha * sums[0][r] + added);
    store_bound_y((firstRow + r) * N + column, sumBound(abs(alpha) * sums[1][r] + abs(added), K + 1));
  }
}
