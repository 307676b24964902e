{{if .onCodes -}}
{{include "product/code_columns.wgsl"}}
{{- else -}}
{{include "product/dense_weights.wgsl" "firstB=0u"}}
fn prepareWeights(lane: u32, batch: u32) {}
{{- end}}
