{{include "convolution/pixels.wgsl"}}
