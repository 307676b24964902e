// How a workgroup's threads load a tile of weights, tileK by tileN, to stage it. Neighbouring threads
// take neighbouring chunks of a line: a column if the weights lie along K, and else a row.
// With two tensors of weights, each four columns are two of either, and a thread's loads take the tensors in turn.

const ownColumns = 1;
const linesW = select(tileK, tileN, alongK) / weightTensors;
const chunksInLine = select(tileN, tileK, alongK) / chunkSize;
const itemsW = linesW * chunksInLine;
const loadsW = (itemsW + workgroupSize - 1) / workgroupSize * weightTensors;

alias TileW = array<Chunk, loadsW>;

// Whether a thread has an item of this number, where there are `items` in all.
fn hasItem(item: u32, items: u32) -> bool { return items % workgroupSize == 0 || item < items; }

// Where a thread's load i lies in the tile: in line `line + beside`. One that is not `needed` repeats another.
struct ChunkPlace { line: u32, beside: u32, chunk: u32, needed: bool }

fn placeOfChunk(lane: u32, i: u32) -> ChunkPlace {
  let item = lane + i / weightTensors * workgroupSize;
  let inTensor = select(item / chunksInLine % linesW, item / chunksInLine, (i / weightTensors + 1) * workgroupSize <= itemsW);
  let line = select(inTensor, inTensor / 2 * 4 + inTensor % 2, weightTensors == 2);
  return ChunkPlace(line, i % weightTensors * 2, item % chunksInLine, hasItem(item, itemsW));
}

fn fetchW(lane: u32, n0: u32, k0: u32, ragged: bool) -> TileW {
  var chunks = TileW();
  @unroll for (var i = 0u; i < loadsW; i++) {
    let at = placeOfChunk(lane, i);
    let inLine = at.chunk * chunkSize;
    chunks[i] = loadChunk(n0 + select(inLine, at.line, alongK), at.beside, k0 + select(at.line, inLine, alongK), ragged);
  }
  return chunks;
}
