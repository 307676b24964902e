// Reads the rows of A from the tensor aT, where they begin at firstA.
// In a ragged turn, the values past the end of K are zero.

{{if .onMatrixUnits -}}
{{include "product/words.wgsl" "loadWords=loadWordsOfA" "source=aT" "count=aT_count" "rowLength=K"}}
// Eight neighbouring float16 values, still packed.
fn eightActivations(m: u32, k: u32, ragged: bool) -> vec4u {
  let pairs = loadWordsOfA(firstA + m * K, k, ragged);
  if (!ragged) { return pairs; }
  if (K % 8 == 0) { return select(vec4u(), pairs, k < K); }
  let ks = k + vec4u(0, 2, 4, 6);
  return pairs & (select(vec4u(), vec4(0xffff), ks < vec4(K)) | select(vec4u(), vec4(0xffff0000), ks + 1 < vec4(K)));
}
{{- else -}}
// Four neighbouring values.
fn activations(m: u32, k: u32, ragged: bool) -> vec4f {
  let row = firstA + m * K;
  let ks = k + vec4u(0, 1, 2, 3);
{{- if not (mod .K 4)}}
  return select(vec4f(), load4_aT(row + select(k, min(k, K - 4), ragged)), !ragged || k < K);
{{- else if eq .aView "vec4"}}
  // The row starts within a group of four. A thread's next values share the second load.
  const last = (aT_count - 1) / 4 * 4;
  let low = load4_aT(min(row / 4 * 4 + k, last));
  let high = load4_aT(min(row / 4 * 4 + k + 4, last));
  let byTwo = (row & 2) != 0;
  let even = select(low, vec4(low.zw, high.xy), byTwo);
  let values = select(even, vec4(even.yzw, select(high.x, high.z, byTwo)), (row & 1) != 0);
  return select(values, vec4f(), vec4(ragged) & (ks >= vec4(K)));
{{- else}}
  let at = row + select(ks, min(ks, vec4(K - 1)), ragged);
  return select(vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w)), vec4f(), vec4(ragged) & (ks >= vec4(K)));
{{- end}}
}
{{- end}}
