// assembleChunk builds 16 bytes of an output of so many bytes.

const perChunk = 16 / elementBytes;
{{include "sources.wgsl"}}

{{if eq .grain 16 -}}
alias Item = vec4u;

fn assembleChunk(index: u32, bytes: u32) -> vec4u {
  let source = locate(index * perChunk);
  return fetch(source.part, source.index / perChunk);
}
{{- else -}}
alias Item = u32;

{{include "words.wgsl"}}
// Most chunks lie whole in one input, if not aligned. Their words are loaded together and shifted into place.
fn assembleChunk(index: u32, bytes: u32) -> vec4u {
  let source = locate(index * perChunk);
  var words: vec4u;
  if (source.left < perChunk) {
    @unroll for (var w = 0u; w < 4; w++) { words[w] = assembleWord(4 * index + w, bytes); }
    return words;
  }
  let origin = source.index * elementBytes;
  @unroll for (var w = 0u; w < 4; w++) { words[w] = fetch(source.part, origin / 4 + w); }
  @fold if (grain < 4) {
    let next = vec4(words.yzw, fetch(source.part, (origin + 15) / 4));
    let shift = origin % 4 * 8;
    words = (words >> vec4(shift)) | ((next << vec4(1u)) << vec4(31 - shift)); // in two, since a shift by 32 is one by 0
  }
  return words;
}
{{- end}}
