// Four neighbouring values of a row of A. If they are ragged, those past the end of K are zero.
fn activations(m: u32, k: u32, ragged: bool) -> vec4f {
{{- if and (mod .K 4) (gt .M 1) (eq .aView "vec4")}}
  // The row starts within a group of four. A thread's next values share the second load.
  let low = load4_aT(m * K / 4 * 4 + k);
  let high = load4_aT(m * K / 4 * 4 + k + 4);
  let byTwo = ((m * K) & 2) != 0;
  let even = select(low, vec4(low.zw, high.xy), byTwo);
  let values = select(even, vec4(even.yzw, select(high.x, high.z, byTwo)), ((m * K) & 1) != 0);
{{- else}}
  let values = load4_aT(m * K + k);
{{- end}}
  if (!ragged) { return values; }
  if (K % 4 == 0) { return select(vec4f(), values, k < K); }
  return select(vec4f(), values, k + vec4u(0, 1, 2, 3) < vec4(K));
}
