// MatMul, a thread for each element, with the fault that the test names.

// Rounds to nearest, as quantizeToF16 need not.
fn toHalf(value: f32) -> f32 { return bitcast<f32>((bitcast<u32>(value) + 0x1000) & 0xffffe000); }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  var batch = id.x / (M * N);
  var matrices = vec2u();
  for (var axis = batchRank - 1; axis >= 0; axis--) {
    matrices += batch % u32(batchShape[axis]) * vec2(u32(aSteps[axis]), u32(bSteps[axis]));
    batch /= u32(batchShape[axis]);
  }
{{- if eq .fault "first-batch-of-b"}}
  matrices.y = 0;
{{- end}}
  var sum = 0f;
  for (var k = 0u; k < K{{if eq .fault "dropped-last-term"}} - 1{{end}}; k++) {
    var b = load_b(matrices.y * K * N + {{if eq .fault "transposed-b"}}id.x % N * K + k{{else}}k * N + id.x % N{{end}});
{{- if eq .fault "float16-operands"}}
    b = toHalf(b);
{{- end}}
    sum += load_a((matrices.x * M + id.x / N % M) * K + k) * b;
{{- if eq .fault "float16-sums"}}
    sum = toHalf(sum);
{{- end}}
  }
  store_y(id.x, sum);
}
