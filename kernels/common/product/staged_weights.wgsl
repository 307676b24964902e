// How a workgroup's threads load a tile of weights, tileK by tileN, to stage it. Neighbouring threads
// take neighbouring chunks of a line: a column if the weights lie along K, and else a row.

const ownColumns = 1;
const linesW = select(tileK, tileN, alongK);
const chunksInLine = select(tileN, tileK, alongK) / chunkSize;
const itemsW = linesW * chunksInLine;
const loadsW = (itemsW + workgroupSize - 1) / workgroupSize;

alias TileW = array<Chunk, loadsW>;

// Whether a thread has an item of this number, where there are `items` in all.
fn hasItem(item: u32, items: u32) -> bool { return items % workgroupSize == 0 || item < items; }

fn fetchW(lane: u32, n0: u32, k0: u32, ragged: bool) -> TileW {
  var chunks = TileW();
  @unroll for (var i = 0u; i < loadsW; i++) {
    let item = lane + i * workgroupSize;
    let line = select(item / chunksInLine % linesW, item / chunksInLine, (i + 1) * workgroupSize <= itemsW);
    let inLine = item % chunksInLine * chunkSize;
    chunks[i] = loadChunk(n0 + select(inLine, line, alongK), 0, k0 + select(line, inLine, alongK), ragged);
  }
  return chunks;
}
