// A thread for each element. The padding holds the zero point, and so adds nothing.

{{include "centred.wgsl" "CENTRED=centredX" "LOAD=load_x" "LOAD_ZERO=load_xZeroPoint" "COUNT=xZeroPoints" "STEP=xZeroPointStep"}}
{{include "centred.wgsl" "CENTRED=centredW" "LOAD=load_w" "LOAD_ZERO=load_wZeroPoint" "COUNT=wZeroPoints" "STEP=wZeroPointStep"}}
{{include "convolution/terms.wgsl"}}
fn term(i: u32, k: u32) -> i32 {
  let source = inputOf(pixelAt(i % N), k);
  if (k >= K || !source.inside) { return 0; }
  return centredX(source.place) * centredW(weightPlace(i / N % M, k));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  selectBatch(i / (M * N));
  var sum = 0i;
  for (var first = 0u; first < K; first += 8) { // lavapipe ends loops after 65,535 turns
    @unroll for (var k = 0u; k < min(8, K); k++) { sum += term(i, first + k); }
  }
  store_y(i, sum);
}
