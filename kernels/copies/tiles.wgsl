// For a transpose that moves the last axis. A workgroup reads a tile along the data's rows and
// writes it along the output's, through workgroup memory, so that both sides move whole lines.
// With 16-bit elements a thread moves pairs: it reads two rows, and swaps their halves.

{{include "walk.wgsl" "OFFSET=offset" "STRIDES=dataStrides"}}
const perWord = 4 / elementBytes;
const linesPerTurn = workgroupSize / 32;
const turns = 32 / linesPerTurn;

// The output is [planes, down, between, across], and `down` runs along the data's rows.
const tilesAcross = (across + tileAcross - 1) / tileAcross;
const tilesDown = (down + tileDown - 1) / tileDown;

var<workgroup> tile: array<u32, 33 * tileDown>; // the odd pitch spreads a column over all banks

// A word's worth of the data from element i on.
fn fetch(i: u32) -> u32 {
  if (down % perWord == 0) { return data[i / perWord]; }
  return select(data[i / 2], (data[i / 2] >> 16) | (data[(i + 1) / 2] << 16), i % 2 == 1);
}

// Writes a word of the tile's row that begins at output element `start`, in column `left`. Where the output's
// rows have an odd length, a word goes to the tile that has its first half, and tiles overlap by two columns.
fn write(start: u32, left: u32, slot: u32, lane: u32) {
  let column = lane * perWord + select(start % 2, 0, across % perWord == 0);
  if (column >= tileAcross || left + column >= across) { return; }
  var word = tile[slot];
  @fold if (across % perWord != 0) {
    if (start % 2 == 1) { word = (word >> 16) | (tile[slot + 1] << 16); }
    if (left + column == across - 1) { word = (word & 0xffff) | (fetchHalf(offset(start + column + 1)) << 16); }
  }
  output[(start + column) / perWord] = word;
}

fn fetchHalf(i: u32) -> u32 { return data[i / 2] >> (i % 2 * 16); }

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
  var loaded: array<vec2u, turns>;
  @unroll for (var turn = 0u; turn < turns; turn++) {
    @unroll for (var k = 0u; k < perWord; k++) {
      let column = min((firstLine + turn * linesPerTurn) * perWord + k, across - 1 - left);
      loaded[turn][k] = fetch(origin + column * dataStrides[rank - 1]);
    }
  }
  @unroll for (var turn = 0u; turn < turns; turn++) {
    let slot = lane * 33 + firstLine + turn * linesPerTurn;
    let words = loaded[turn];
    if (perWord == 1) {
      tile[slot] = words.x;
    } else {
      tile[slot] = (words.x & 0xffff) | (words.y << 16);
      tile[slot + 32 * 33] = (words.x >> 16) | (words.y & 0xffff0000);
    }
  }
  workgroupBarrier();
  @unroll for (var turn = 0u; turn < turns; turn++) {
    let line = firstLine + turn * linesPerTurn;
    @unroll for (var k = 0u; k < perWord; k++) {
      let row = line * perWord + k;
      if (top + row < down) { write(corner + row * between * across, left, (k * 32 + line) * 33 + lane, lane); }
    }
  }
}
