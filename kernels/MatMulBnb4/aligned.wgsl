// Chunks where K is a multiple of chunkSize: whole words of one block.

struct Chunk {
  codes: vec4u, // as an array, it took NVIDIA's compiler up to a minute
  scale: PackedFloat,
}

const swapped = 0u;

// Past the end of K, where A is zero, it reads the column's last chunk again.
fn loadChunk(n: u32, beside: u32, k: u32, ragged: bool) -> Chunk {
  let i = columnWithin(n + beside) * (K / chunkSize) + select(k / chunkSize, min(k / chunkSize, K / chunkSize - 1), ragged);
  return Chunk(vec4u(bT[i]{{if eq .words 2}}, 0, 0{{end}}), loadScale(i / (blockSize / chunkSize)));
}

fn fourUnscaled(chunk: Chunk, beside: u32, first: u32) -> vec4f { return lookUp(vec4(chunk.codes[first >> 3]), first + vec4u(0, 1, 2, 3)); }

fn scaleOf(chunk: Chunk) -> f32 { return valueOf(chunk.scale); }

fn loadedBits(chunk: Chunk) -> vec4u { return chunk.codes ^ vec4(chunk.scale.word); }
