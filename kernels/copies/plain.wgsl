// One thread for each word of the output, which it builds element by element. With more inputs
// than can be bound at once, a later batch adds its bytes to the zeros that the first one left.

alias Item = u32;
{{include "sources.wgsl"}}

{{include "words.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const bytes = output_count * elementBytes;
  let w = groupIndex(group) * workgroupSize + lane;
  if (w >= (bytes + 3) / 4) { return; }
  output[w] {{if and (eq .op "Concat") (index .batch 0)}}|={{else}}={{end}} assembleWord(w, bytes);
}
