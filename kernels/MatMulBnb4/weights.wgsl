// How the fast variants read weights. Past the end of K, where A is zero, they are zero or have
// one of the column's own scales, so no loop needs a tail. Past N they reach only sums that are not stored.

{{include "book.wgsl"}}
// 8 * words neighbouring weights of one column, still packed.
struct Chunk {
  codes: vec4u,
  scale: f32,
{{- if not .aligned}}
  nextScale: f32,
  inBlock: u32, // weights before the next block begins
{{- end}}
}

// The high half of a byte comes first. If a column can start within a byte, the halves are swapped, so that codes shift as one number.
const swapped = K % 2;

fn ordered(word: u32) -> u32 { return select(word, ((word & 0x0f0f0f0f) << 4) | ((word >> 4) & 0x0f0f0f0f), swapped == 1); }

fn loadChunk(n: u32, k: u32) -> Chunk {
{{- if .aligned}}
  let f = n * K + k;
  let codes = bT[f / (8 * words)];
  let scale = load_absmaxT(f / blockSize);
  return Chunk(vec4u(codes{{if eq .words 2}}, 0, 0{{end}}), select(0, scale, evenK || k < K));
{{- else}}
  let f = n * K + k;
  let shift = f % 8 * 4;
  {{- range add .words 1}}
  let word{{.}} = ordered(bT[f / 8 + {{.}}]);
  {{- end}}
  var codes = vec4u();
  {{- range .words}}
  codes[{{.}}] = (word{{.}} >> shift) | ((word{{add . 1}} << 1) << (31 - shift));
  {{- end}}
  let inBlock = blockSize - f % blockSize;
  let scales = vec2(load_absmaxT(f / blockSize), load_absmaxT(f / blockSize + 1));
  return Chunk(codes, select(0, scales.x, k < K), select(0, scales.y, k + inBlock < K), inBlock);
{{- end}}
}

// The code book's entry for weight j. Chrome clamps an index unless
// it can tell its range, which it can of a remainder but not of a mask.
fn unscaled(chunk: Chunk, j: u32) -> f32 { return book[(chunk.codes[j / 8] >> (((j % 8) ^ (1 - swapped)) * 4)) % 16]; }

fn weight(chunk: Chunk, j: u32) -> f32 {
{{- if .aligned}}
  return unscaled(chunk, j) * chunk.scale;
{{- else}}
  return unscaled(chunk, j) * select(chunk.nextScale, chunk.scale, j < chunk.inBlock);
{{- end}}
}

fn weight4(chunk: Chunk, j: u32) -> vec4f {
  return vec4(weight(chunk, j), weight(chunk, j + 1), weight(chunk, j + 2), weight(chunk, j + 3));
}
