// One thread for four rows of one output column, which decodes its weights one by one.

{{include "bound.wgsl"}}
{{include "product/plain_sums.wgsl"}}
// The terms; their magnitudes with the zero point apart; their magnitudes; their squares.
alias Sums = mat4x4f;

const perWord = 32 / bits;
const pieces = (K + perWord - 1) / perWord;

fn zeroPoint(column: u32, block: u32) -> f32 {
{{- if .packedZeros}}
  return f32(extractBits(load_zeroPointsT(column * zeroBytes + block * bits / 8), block * bits % 8, bits));
{{- else if .floatZeros}}
  return load_zeroPointsT(column * blocks + block);
{{- else}}
  return 1 << (bits - 1);
{{- end}}
}

// A piece is one word of codes.
fn piece(rows: vec4u, column: u32, word: u32) -> Sums {
  let block = word / (blockSize / perWord);
  let codes = bT[column * (blocks * blockSize / perWord) + word];
  let scale = load_scalesT(column * blocks + block);
  let zero = zeroPoint(column, block);
  var sums = Sums();
  @unroll for (var j = 0u; j < perWord; j++) {
    let k = word * perWord + j;
    if (K % perWord == 0 || k < K) {
      let code = f32((codes >> (j * bits)) & ((1 << bits) - 1));
      let at = rows * K + k;
      let scaled = vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w)) * scale;
      let terms = scaled * (code - zero);
      sums += Sums(terms, abs(scaled) * (code + abs(zero)), abs(terms), terms * terms);
    }
  }
  return sums;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  let firstRow = thread / N * 4;
  let column = thread % N;
  if (firstRow >= M) { return; }
  let sums = addPieces(fourRows(firstRow), column);
  let bias = {{if .hasBias}}load_biasT(column){{else}}0f{{end}};
  for (var r = 0u; r < min(4, M - firstRow); r++) {
    var bound = sumBound(sums[1][r] + abs(bias), K);
    if (float16) { bound += halfFactorsBound(sums[0][r], sums[2][r], sums[3][r]); }
    store_yT((firstRow + r) * N + column, sums[0][r] + bias);
    store_bound_yT((firstRow + r) * N + column, bound);
  }
}
