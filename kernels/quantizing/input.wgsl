{{if eq .op "ConvInteger"}}{{include "convolution/code_filters.wgsl"}}{{else}}{{include "product/code_rows.wgsl" "firstRow=0u"}}{{end}}
