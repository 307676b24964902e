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
{{if .int8Bound}}
// The twin of Int8Errors in internal/op/int8.go: each term's largest error, its square, the error that it is seen to get, and that of a tie.
var<private> int8Errors: mat4x4f;

fn addInt8Errors(rows: vec4u, k: u32, a: vec4f, weight: f32, scale: f32) {
  let at = rows * roundedBlocks + k / roundedSteps;
  let step = vec4(load_int8Steps(at.x), load_int8Steps(at.y), load_int8Steps(at.z), load_int8Steps(at.w));
  let term = step * abs(weight) / 2;
  let conversion = step * select(0, abs(scale), k % roundedSteps == 0);
  let off = round(a / step) - a / step;
  let tie = select(vec4f(), step / 2, abs(off) > vec4(0.499));
  int8Errors += mat4x4(term + conversion, term * term + conversion * conversion, off * step * weight, tie * weight);
}

// The squares of the smallest errors are lost, which leaves only the worst case.
fn roundingBound(r: u32) -> f32 {
  let worst = int8Errors[0][r];
  return select(min(worst, abs(int8Errors[2][r]) + abs(int8Errors[3][r]) + 5 * sqrt(int8Errors[1][r])), worst, worst < 1e-13);
}
{{- end}}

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
      let a = vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w));
      @fold if (int8Bound) { addInt8Errors(rows, k, a, (code - zero) * scale, scale); }
      let scaled = a * scale;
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
    @fold if (int8Bound) { bound += roundingBound(r); }
    store_yT((firstRow + r) * N + column, sums[0][r] + bias);
    store_bound_yT((firstRow + r) * N + column, bound);
  }
}
