// Loads a Chunk of linear_codes.wgsl from bT, scalesT and zeroPointsT.
// A column is padded to whole blocks, so a chunk lies within one. Past K, A is zero.
fn loadCodes(column: u32, k: u32, ragged: bool) -> Chunk {
  const chunksInColumn = blocks * blockSize / chunkSize;
  let inColumn = select(k / chunkSize, min(k / chunkSize, chunksInColumn - 1), ragged);
  let block = inColumn / (blockSize / chunkSize);
  let scale = column * blocks + block;
  var chunk = Chunk();
  chunk.codes = vec4u(bT[column * chunksInColumn + inColumn]{{if eq .words 2}}, 0, 0{{end}});
  chunk.scaleWord = scalesT[scale / select(1u, 2u, float16)];
  chunk.scaleShift = select(block, scale, blocks % 2 == 1) % 2 * 16;
  @fold if (packedZeros) {
    let byte = column * zeroBytes + block * bits / 8;
    chunk.zeroWord = zeroPointsT[byte / 4];
    chunk.zeroShift = select(byte % 4 * 8 + block * bits % 8, block * bits % 32, zeroBytes % 4 == 0);
  } else if (floatZeros) {
    chunk.zeroWord = zeroPointsT[scale / select(1u, 2u, float16)];
  }
  return chunk;
}
