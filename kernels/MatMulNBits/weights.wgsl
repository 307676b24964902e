{{include "product/linear_codes.wgsl"}}
