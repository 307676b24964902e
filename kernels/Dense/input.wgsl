{{if .onCodes -}}
{{include "product/code_rows.wgsl" "firstRow=0u"}}
{{- else -}}
{{include "product/activations.wgsl" "aT=a" "aT_count=a_count" "load_aT=load_a" "load4_aT=load4_a" "firstA=0u"}}
{{- end}}
