// A thread for each element.

{{include "centred.wgsl" "CENTRED=centredA" "LOAD=load_a" "LOAD_ZERO=load_aZeroPoint" "COUNT=aZeroPoints" "STEP=aZeroPointStep"}}
{{include "centred.wgsl" "CENTRED=centredB" "LOAD=load_b" "LOAD_ZERO=load_bZeroPoint" "COUNT=bZeroPoints" "STEP=bZeroPointStep"}}
{{include "walk.wgsl" "OFFSET=matrixOfA" "STRIDES=aSteps" "dims=batchShape" "rank=batchRank"}}
{{include "walk.wgsl" "OFFSET=matrixOfB" "STRIDES=bSteps" "dims=batchShape" "rank=batchRank"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  let row = (matrixOfA(i / (M * N)) * M + i / N % M) * K;
  let column = matrixOfB(i / (M * N)) * K * N + i % N;
  var sum = 0i;
  for (var first = 0u; first < K; first += 8) { // lavapipe ends loops after 65,535 turns
    @unroll for (var k = 0u; k < min(8, K); k++) {
      if (first + k < K) { sum += centredA(row + first + k) * centredB(column + (first + k) * N); }
    }
  }
  store_y(i, sum);
}
