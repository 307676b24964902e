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
// The word of an input that has a byte. Outside the input, it is that of the same byte of the last element.
fn wordAt(part: u32, byte: u32) -> u32 {
  let elements = u32({{if eq .op "Concat"}}(columns[part + 1] - columns[part]) * outer
    {{- else if eq .op "ScatterND"}}select(data_count, updates_count, part == UPDATED)
    {{- else}}data_count{{end}});
  return min(byte, (max(elements, 1) - 1) * elementBytes + byte % elementBytes) / 4;
}

// Loads 16 bytes of an input from any byte on. Those before its start or past its end mean nothing.
fn fetchShifted(part: u32, origin: u32) -> vec4u {
  var words: vec4u;
  @unroll for (var w = 0u; w < 4; w++) { words[w] = fetch(part, wordAt(part, origin + 4 * w)); }
  @fold if (grain < 4) {
    let next = vec4(words.yzw, fetch(part, wordAt(part, origin + 15)));
    let shift = origin % 4 * 8;
    words = (words >> vec4(shift)) | ((next << vec4(1u)) << vec4(31 - shift)); // in two, since a shift by 32 is one by 0
  }
  return words;
}

// With several inputs, one branch around all the loads lets them be in flight together.
fn fetchUnaligned(part: u32, origin: u32) -> vec4u {
{{- if eq .op "Concat"}}
  {{- range .batch}}
  if (part == {{.}}) { return fetchShifted({{.}}, origin); }
  {{- end}}
  return vec4u();
{{- else}}
  return fetchShifted(part, origin);
{{- end}}
}

// Ones in the bytes of a chunk from the given one on.
fn maskFrom(byte: u32) -> vec4u {
  let bits = clamp(8 * i32(byte) - vec4(0, 32, 64, 96), vec4(0), vec4(32));
  return select(vec4(0xffffffffu) << vec4u(bits), vec4u(), bits == vec4(32));
}

// Most chunks lie whole in one run of an input. Each further run overwrites the rest of the chunk.
fn assembleChunk(index: u32, bytes: u32) -> vec4u {
  var words: vec4u;
  if (2 * usualRun() <= perChunk) {
    @unroll for (var w = 0u; w < 4; w++) { words[w] = assembleWord(4 * index + w, bytes); }
    return words;
  }
  var source = locate(index * perChunk);
  words = fetchUnaligned(source.part, source.index * elementBytes);
  for (var filled = source.left; filled < perChunk; filled += source.left) {
    source = locate(index * perChunk + filled);
    let mask = maskFrom(filled * elementBytes);
    words = (words & ~mask) | (fetchUnaligned(source.part, (source.index - filled) * elementBytes) & mask);
  }
  return words;
}
{{- end}}
