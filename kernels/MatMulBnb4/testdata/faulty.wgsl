// MatMulBnb4 with NF4 codes and transB, a thread for each element, and the fault that the test names.

{{include "bound.wgsl"}}
var<private> book = array<f32, 16>(
  -1, -0.6961928, -0.52507305, -0.3949175, -0.28444138, -0.18477343, -0.091050036, 0,
  0.0795803, 0.1609302, 0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1);

// Rounds to nearest and overflows as float16 does; quantizeToF16 need do neither.
fn toHalf(value: f32) -> f32 {
  let bits = bitcast<u32>(value);
  return bitcast<f32>(select((bits + 0x1000) & 0xffffe000, (bits & 0x80000000) | 0x7f800000, abs(value) >= 65520));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= yT_count{{if eq .fault "unwritten-tail"}} - 3{{else if eq .fault "write-past-end"}} + 1{{end}}) { return; }
{{- if eq .fault "code-book-slip"}}
  book[9] = 0.1619302;
{{- end}}
  var sum: f32 = {{if eq .fault "adds-to-output"}}load_yT(i){{else}}0{{end}};
  var magnitude = 0.0;
  for (var k = 0u; k < K{{if eq .fault "dropped-last-term"}} - 1{{end}}; k++) {
    let f = i % N * K + k;
    let byte = load_bT({{if eq .fault "wrong-weight-row"}}k{{else}}f{{end}} / 2);
    let code = (byte >> ({{if eq .fault "swapped-nibbles"}}f % 2 * 4{{else}}4 - f % 2 * 4{{end}})) & 15;
    let block = {{if eq .fault "blocks-restart-in-rows"}}i % N * K / blockSize + k / blockSize{{else}}f / blockSize{{end}};
    var weight = book[code] * load_absmaxT(block);
{{- if eq .fault "float16-weights"}}
    weight = toHalf(weight);
{{- end}}
    let term = load_aT(min(i / N, M - 1) * K + k) * weight;
    sum += term;
    magnitude += abs(term);
{{- if eq .fault "float16-sums"}}
    sum = toHalf(sum);
{{- end}}
  }
{{- if eq .fault "reads-past-end"}}
  sum += load_aT(aT_count + i % 2) * 1e-30;
{{- else if eq .fault "nan"}}
  if (i == 5) { sum = bitcast<f32>(0x7fc00000 + i); }
{{- else if eq .fault "infinity"}}
  if (i == 5) { sum = bitcast<f32>(0x7f800000 + i - 5); }
{{- else if eq .fault "one-wrong-element"}}
  if (i == 77777) { sum *= 1.001; }
{{- else if eq .fault "last-element"}}
  if (i == yT_count - 1) { sum = 0; }
{{- else if eq .fault "scratch-overrun"}}
  store_calls(calls_count, 1);
{{- else if eq .fault "unset-scratch"}}
  sum += bitcast<f32>(load_calls(i));
{{- else if eq .fault "right-only-at-first"}}
  if (load_calls(i) == 1) { sum *= 2; }
  store_calls(i, 1);
{{- else if eq .fault "works-only-once"}}
  if (load_calls(i) == 1) { return; }
  store_calls(i, 1);
{{- else if eq .fault "keeps-its-result"}}
  if (load_calls(i + 500) != 1) { store_calls(i, bitcast<u32>(sum)); }
  store_calls(i + 500, 1);
  sum = bitcast<f32>(load_calls(i));
{{- else if eq .fault "skips-finished-output"}}
  if ((bitcast<u32>(load_yT(i)) & 0x7f800000) != 0x7f800000) { return; }
{{- else if eq .fault "skips-likely-output"}}
  let exponent = bitcast<u32>(load_yT(i)) & 0x7f800000;
  if (exponent != 0 && exponent != 0x7f800000) { return; }
{{- end}}
  store_yT(i, sum);
  store_bound_yT(i, sumBound(magnitude, K));
}
