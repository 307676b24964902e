{{include "convolution/filters.wgsl"}}
