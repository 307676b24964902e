// A thread takes four rows and four columns, and every kLanes-th word of K. It transposes four words of b,
// so that each packed dot product makes four terms. Signed codes are shifted to unsigned ones, with their zero points,
// and those are taken off at the end: sum((a-p)*(b-q)) = sum(a*b) - q*sum(a) - p*sum(b) + K*p*q, in wrapping integers.

const aShift = {{if eq .dtypes.a "int8"}}128u{{else}}0u{{end}};
const bShift = {{if eq .dtypes.b "int8"}}128u{{else}}0u{{end}};
const ONES = 0x01010101u;
const tileThreads = columnLanes * rowLanes;
var<workgroup> partial: array<vec4u, 4 * tileThreads * kLanes>;

fn zeroOfA(row: u32) -> u32 { return aShift{{if .aZeroPoints}} + u32(load_aZeroPoint(row % aZeroPoints)){{end}}; }
fn zeroOfB(column: u32) -> u32 { return bShift{{if .bZeroPoints}} + u32(load_bZeroPoint(column % bZeroPoints)){{end}}; }

fn transposed(words: vec4u) -> vec4u {
  let even = (words.xz & vec2(0x00ff00ffu)) | ((words.yw & vec2(0x00ff00ffu)) << vec2(8u));
  let odd = ((words.xz >> vec2(8u)) & vec2(0x00ff00ffu)) | (words.yw & vec2(0xff00ff00u));
  let low = vec2(even.x, odd.x);
  let high = vec2(even.y, odd.y);
  return vec4((low & vec2(0xffffu)) | (high << vec2(16u)), (low >> vec2(16u)) | (high & vec2(0xffff0000u)));
}

fn dots(word: u32, words: vec4u) -> vec4u {
  return vec4(dot4U8Packed(word, words.x), dot4U8Packed(word, words.y), dot4U8Packed(word, words.z), dot4U8Packed(word, words.w));
}

@compute @workgroup_size(tileThreads * kLanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let quad = groupIndex(group) % columnTiles * columnLanes + thread % columnLanes;
  let firstRow = (groupIndex(group) / columnTiles * rowLanes + thread / columnLanes % rowLanes) * 4;
  let rows = min(firstRow + vec4u(0, 1, 2, 3), vec4(M - 1));
  let column = min(quad * 4, N - 4);

  var sums: array<vec4u, 4>;
  var rowSums = vec4u();
  var columnSums = vec4u();
  var terms = 0u;
  for (var word = thread / tileThreads; word < K / 4; word += kLanes) {
    let at = (4 * word + vec4u(0, 1, 2, 3)) * (N / 4) + column / 4;
    let columns = transposed(vec4(b[at.x], b[at.y], b[at.z], b[at.w]) ^ vec4(bShift * ONES));
    var codes: vec4u;
    @unroll for (var r = 0u; r < 4; r++) {
      codes[r] = a[rows[r] * (K / 4) + word] ^ (aShift * ONES);
      sums[r] += dots(codes[r], columns);
    }
    rowSums += dots(ONES, codes);
    columnSums += dots(ONES, columns);
    terms += 4;
  }

  let q = vec4(zeroOfB(column), zeroOfB(column + 1), zeroOfB(column + 2), zeroOfB(column + 3));
  @unroll for (var r = 0u; r < 4; r++) {
    partial[r * tileThreads * kLanes + thread] = sums[r] - q * rowSums[r] - zeroOfA(rows[r]) * (columnSums - terms * q);
  }
  workgroupBarrier();
  for (var r = thread / tileThreads; r < 4 && firstRow + r < M && quad * 4 < N; r += kLanes) {
    var sum = vec4u();
    @unroll for (var lane = 0u; lane < kLanes; lane++) { sum += partial[(r * kLanes + lane) * tileThreads + thread % tileThreads]; }
    store4_y((firstRow + r) * N + column, bitcast<vec4i>(sum));
  }
}
