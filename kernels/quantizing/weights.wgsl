{{if eq .op "ConvInteger"}}{{include "convolution/code_pixels.wgsl"}}{{else}}{{include "product/code_columns.wgsl"}}{{end}}
