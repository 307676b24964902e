// Thread w writes word w of each output that has one.

alias Item = u32;
{{include "sources.wgsl"}}

{{include "words.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let w = groupIndex(group) * workgroupSize + lane;
  {{- range .batch}}
  if (w < (output{{.}}_count * elementBytes + 3) / 4) {
    ownStart = columns[{{.}}];
    ownWidth = columns[{{.}} + 1] - ownStart;
    output{{.}}[w] = assembleWord(w, output{{.}}_count * elementBytes);
  }
  {{- end}}
}
