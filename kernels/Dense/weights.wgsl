{{include "product/dense_weights.wgsl"}}
