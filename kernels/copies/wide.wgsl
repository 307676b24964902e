// A thread writes an aligned 16 bytes of the output, so stores are as wide as can be whatever the type.

{{include "chunks.wgsl"}}

const bytes = output_count * elementBytes;
{{include "store_chunk.wgsl" "STORE=store" "TENSOR=output" "BYTES=bytes"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = groupIndex(group) * workgroupSize + lane;
  if (index >= (bytes + 15) / 16) { return; }
  var earlier = vec4u();
  {{- if and (eq .op "Concat") (lt (len .batch) .parts)}}
  // The inputs come in batches. A chunk within one input is left to its batch, and the others are built up by all.
  let source = locate(index * perChunk);
  if (source.left >= perChunk && source.part - batch[0] >= {{len .batch}}) { return; }
  if (source.left < perChunk && batch[0] > 0) { earlier = output[index]; }
  {{- end}}
  store(index, earlier | assembleChunk(index, bytes));
}
