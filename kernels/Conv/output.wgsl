{{include "convolution/store.wgsl"}}
fn finish(values: vec4f, places: vec4u) -> vec4f { return values; }
