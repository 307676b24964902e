{{include "batch.wgsl"}}
{{include "product/dense_weights.wgsl"}}
fn prepareWeights(lane: u32, batch: u32) { selectBatch(batch); }
