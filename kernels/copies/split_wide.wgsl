// One dispatch writes all the outputs. The threads take their aligned chunks of 16 bytes, output after output.

{{include "chunks.wgsl"}}

{{range .batch -}}
const bytes{{.}} = output{{.}}_count * elementBytes;
{{include "store_chunk.wgsl" (printf "STORE=store%d" .) (printf "TENSOR=output%d" .) (printf "BYTES=bytes%d" .)}}
{{end -}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var index = groupIndex(group) * workgroupSize + lane;
  {{- range .batch}}
  if (index < (bytes{{.}} + 15) / 16) {
    ownStart = columns[{{.}}];
    ownWidth = columns[{{.}} + 1] - ownStart;
    store{{.}}(index, assembleChunk(index, bytes{{.}}));
    return;
  }
  index -= (bytes{{.}} + 15) / 16;
  {{- end}}
}
