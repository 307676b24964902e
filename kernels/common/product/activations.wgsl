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
  if (!ragged) { return load4_aT(row + k); }
  @fold if (K % 4 == 0) {
    return select(vec4f(), load4_aT(row + min(k, K - 4)), k < K);
  } else {
    let ks = k + vec4u(0, 1, 2, 3);
    let at = row + min(ks, vec4(K - 1));
    return select(vec4f(), vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w)), ks < vec4(K));
  }
}
{{- end}}
