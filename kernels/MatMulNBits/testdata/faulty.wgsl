// MatMulNBits, a thread for each element, with the fault that the test names.
// Even without one it takes the zero point out of the inner sum, which the bound must allow.

// Rounds to nearest, as quantizeToF16 need not.
fn toHalf(value: f32) -> f32 { return bitcast<f32>((bitcast<u32>(value) + 0x1000) & 0xffffe000); }

fn unpack(byte: u32, i: u32) -> f32 {
  return f32(extractBits(byte, {{if eq .fault "high-bits-first"}}8 - bits - {{end}}i * bits % 8, bits));
}

fn zeroPoint(n: u32, block: u32) -> f32 {
{{- if and .packedZeros (eq .fault "unpadded-zero-points")}}
  return unpack(load_zeroPointsT((n * blocks + block) * bits / 8), n * blocks + block);
{{- else if and .packedZeros (ne .fault "ignores-zero-points")}}
  return unpack(load_zeroPointsT(n * zeroBytes + block * bits / 8), block);
{{- else}}
  return (1 << (bits - 1)){{if eq .fault "zero-point-off-by-one"}} - 1{{end}};
{{- end}}
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= yT_count) { return; }
  let n = id.x % N;
  let column = n * {{if eq .fault "unpadded-columns"}}K{{else}}blocks * blockSize{{end}};
  var sum = {{if and .hasBias (ne .fault "no-bias")}}load_biasT(n){{else}}0f{{end}};
  for (var block = 0u; block < blocks; block++) {
    var products = 0f;
    var inputs = 0f;
    for (var k = block * blockSize; k < min((block + 1) * blockSize, K{{if eq .fault "dropped-last-term"}} - 1{{end}}); k++) {
      var a = load_aT(id.x / N * K + k);
{{- if eq .fault "int8-activations"}}
      a = round(a * 127) / 127;
{{- end}}
      products += a * unpack(load_bT((column + k) * bits / 8), k);
      inputs += a;
    }
    sum += (products - inputs * zeroPoint(n, block)) * load_scalesT(n * blocks + block);
{{- if eq .fault "float16-sums"}}
    sum = toHalf(sum);
{{- end}}
  }
  store_yT(id.x, sum);
}
