// Where the current batch's matrices begin in a and in b.
var<private> firstA: u32;
var<private> firstB: u32;

fn selectBatch(batch: u32) {
  var rest = batch;
  @unroll for (var i = 0u; i < batchRank; i++) {
    const axis = batchRank - 1 - i;
    firstA += rest % batchShape[axis] * (aSteps[axis] * M * K);
    firstB += rest % batchShape[axis] * (bSteps[axis] * K * N);
    rest /= batchShape[axis];
  }
}
