// Eight neighbouring float16 values of a row of A, still packed. If they are ragged, those past the end of K are zero.
fn halves(m: u32, k: u32, ragged: bool) -> vec4u {
{{- if mod .K 8}}
  let at = m * K / 2 + k / 2;
  var pairs = vec4(aT[at], aT[at + 1], aT[at + 2], aT[at + 3]);
  {{- if mod .K 2}}
  // Odd rows start within a word.
  pairs = select(pairs, (pairs >> vec4(16)) | (vec4(pairs.yzw, aT[at + 4]) << vec4(16)), (m & 1) != 0);
  {{- end}}
  if (!ragged) { return pairs; }
  let ks = k + vec4u(0, 2, 4, 6);
  return pairs & (select(vec4u(), vec4(0xffff), ks < vec4(K)) | select(vec4u(), vec4(0xffff0000), ks + 1 < vec4(K)));
{{- else}}
  return select(vec4u(), aT[(m * K + k) / 8], !ragged || k < K);
{{- end}}
}
