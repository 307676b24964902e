// A thread takes four rows and four columns, and every kLanes-th word of K, so that each packed dot product makes four terms.
// Signed codes are shifted to unsigned ones, with their zero points, and those are taken off at the end:
// sum((a-p)*(b-q)) = sum(a*b) - q*sum(a) - p*sum(b) + K*p*q, in wrapping integers.
//
// The file that includes this one declares selectBatch, wordOfRow, wordsOfColumns, zeroOfRow and zeroOfColumn.

const ONES = 0x01010101u;
const tileThreads = columnLanes * rowLanes;
var<workgroup> partial: array<vec4u, 4 * tileThreads * kLanes>;

fn dots(word: u32, words: vec4u) -> vec4u {
  return vec4(dot4U8Packed(word, words.x), dot4U8Packed(word, words.y), dot4U8Packed(word, words.z), dot4U8Packed(word, words.w));
}

@compute @workgroup_size(tileThreads * kLanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let batch = groupIndex(group) / (columnTiles * rowTiles);
  if (batch >= batches) { return; }
  selectBatch(batch);
  let column = (groupIndex(group) % columnTiles * columnLanes + thread % columnLanes) * 4;
  let firstRow = (groupIndex(group) / columnTiles % rowTiles * rowLanes + thread / columnLanes % rowLanes) * 4;
  let rows = min(firstRow + vec4u(0, 1, 2, 3), vec4(M - 1));

  var sums: array<vec4u, 4>;
  var rowSums = vec4u();
  var columnSums = vec4u();
  var terms = 0u;
  for (var word = thread / tileThreads; 4 * word < K; word += kLanes) {
    let columns = wordsOfColumns(column, word);
    var codes: vec4u;
    @unroll for (var r = 0u; r < 4; r++) {
      codes[r] = wordOfRow(rows[r], word);
      sums[r] += dots(codes[r], columns);
    }
    rowSums += dots(ONES, codes);
    columnSums += dots(ONES, columns);
    terms += 4;
  }

  let q = vec4(zeroOfColumn(column), zeroOfColumn(column + 1), zeroOfColumn(column + 2), zeroOfColumn(column + 3));
  @unroll for (var r = 0u; r < 4; r++) {
    partial[r * tileThreads * kLanes + thread] = sums[r] - q * rowSums[r] - zeroOfRow(batch, rows[r]) * (columnSums - terms * q);
  }
  workgroupBarrier();
  for (var r = thread / tileThreads; r < 4 && firstRow + r < M && column < N; r += kLanes) {
    var sum = vec4u();
    @unroll for (var lane = 0u; lane < kLanes; lane++) { sum += partial[(r * kLanes + lane) * tileThreads + thread % tileThreads]; }
    let start = (batch * M + firstRow + r) * N;
    store4Until_y(start + column, bitcast<vec4i>(sum), start + N);
  }
}
