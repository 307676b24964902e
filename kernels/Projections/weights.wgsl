const weightCount = K * N;
{{include "product/dense_weights.wgsl" "firstB=0u" "b_count=weightCount"}}
fn prepareWeights(lane: u32, batch: u32) {}
