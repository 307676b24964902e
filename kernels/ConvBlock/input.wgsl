{{if .onCodes}}{{include "convolution/code_filters.wgsl"}}{{else}}{{include "convolution/filters.wgsl"}}{{end}}
