// For a transpose that moves the last axis. A workgroup reads a tile along the data's rows and
// writes it along the output's, through workgroup memory, so that both sides move whole lines.
// Narrow elements move in words: a thread reads a word from each of several rows, and turns that square in its registers.

{{include "walk.wgsl" "OFFSET=offset" "STRIDES=dataStrides"}}
const perWord = 4 / elementBytes;
const bits = 8 * elementBytes;
const linesPerTurn = workgroupSize / 32;
const turns = 32 / linesPerTurn;

// The output is [planes, down, between, across], and `down` runs along the data's rows.
const tilesAcross = (across + tileAcross - 1) / tileAcross;
const tilesDown = (down + tileDown - 1) / tileDown;

// Row line * perWord + k of the output's tile is tile[k][line]. Each is rotated, to spread a column over all banks.
var<workgroup> tile: array<array<array<u32, 32>, 32>, perWord>;

// The word that starts `skip` elements into two neighbours.
fn straddle(low: u32, high: u32, skip: u32) -> u32 {
  return select((low >> (skip * bits)) | (high << (32 - skip * bits)), low, skip == 0);
}

// A word's worth of the data from element i on.
fn fetch(i: u32) -> u32 {
  const lastWord = (data_count - 1) / perWord;
  let low = data[min(i / perWord, lastWord)];
  if (down % perWord == 0) { return low; }
  return straddle(low, data[min((i + perWord - 1) / perWord, lastWord)], i % perWord);
}

// Writes a word of the tile's row that begins at output element `start`, in column `left`. Where the output's
// rows are no whole words, a word goes to the tile that has its first element, and tiles overlap by a word.
fn write(start: u32, left: u32, k: u32, line: u32, lane: u32) {
  let skip = select((perWord - start % perWord) % perWord, 0, across % perWord == 0);
  let column = lane * perWord + skip;
  if (column >= tileAcross || left + column >= across) { return; }
  var word = tile[k][line][(line + lane) % 32];
  @fold if (across % perWord != 0) {
    word = straddle(word, tile[k][line][(line + lane + 1) % 32], skip);
    for (var past = across - left - column; past < perWord; past++) { // the word runs into the next row
      let i = min(offset(start + column + past), data_count - 1);
      word = insertBits(word, data[i / perWord] >> (i % perWord * bits), past * bits, bits);
    }
  }
  output[(start + column) / perWord] = word;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let task = groupIndex(group);
  if (task >= groupCount) { return; }
  let left = task % tilesAcross * tileAcross;
  let top = task / tilesAcross % tilesDown * tileDown;
  let plane = task / (tilesAcross * tilesDown);
  let corner = ((plane / between * down + top) * between + plane % between) * across + left;
  let lane = thread % 32;
  let firstLine = thread / 32 % linesPerTurn;

  let origin = offset(corner) + lane * perWord;
  var squares: array<array<u32, perWord>, turns>;
  @unroll for (var turn = 0u; turn < turns; turn++) {
    @unroll for (var k = 0u; k < perWord; k++) {
      let column = min((firstLine + turn * linesPerTurn) * perWord + k, across - 1 - left);
      squares[turn][k] = fetch(origin + column * dataStrides[rank - 1]);
    }
  }
  @unroll for (var turn = 0u; turn < turns; turn++) {
    @unroll for (var k = 0u; k < perWord; k++) {
      var word = 0u;
      @unroll for (var j = 0u; j < perWord; j++) { word = insertBits(word, squares[turn][j] >> (k * bits), j * bits, bits); }
      tile[k][lane][(lane + firstLine + turn * linesPerTurn) % 32] = word;
    }
  }
  workgroupBarrier();
  @unroll for (var turn = 0u; turn < turns; turn++) {
    let line = firstLine + turn * linesPerTurn;
    @unroll for (var k = 0u; k < perWord; k++) {
      let row = line * perWord + k;
      if (top + row < down) { write(corner + row * between * across, left, k, line, lane); }
    }
  }
}
