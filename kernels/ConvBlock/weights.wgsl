{{if .onCodes}}{{include "convolution/code_pixels.wgsl"}}{{else}}{{include "convolution/pixels.wgsl"}}{{end}}
