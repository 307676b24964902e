{{if .writesBounds}}{{include "float_bound.wgsl"}}{{end}}
// Writes the four elements of TENSOR from i on, and leaves out the words past its end.
fn store(i: u32, quad: Quad) {
  if (i >= count) { return; }
  var words: array<u32, resultBytes>;
  @unroll for (var k = 0u; k < 4; k++) {
    const byte = k * resultBytes;
    words[byte / 4] = insertBits(words[byte / 4], quad[k].x, byte % 4 * 8, min(resultBytes, 4) * 8);
    if (resultBytes == 8) { words[byte / 4 + 1] = quad[k].y; }
    if (writesBounds) {
      if (i + k < count) { STORE_BOUND(i + k, floatBound(0, 0, 0)); }
    }
  }
  const allWords = (count * resultBytes + 3) / 4;
  let first = i / 4 * resultBytes;
  @fold if (resultWords > 1) {
    if (first + resultBytes <= allWords) {
      @unroll for (var w = 0u; w < resultBytes; w += resultWords) {
        if (resultWords == 2) {
          TENSOR[first / 2] = vec2(words[0], words[1]);
        } else {
          TENSOR[(first + w) / 4] = vec4(words[w], words[w + 1], words[w + 2], words[w + 3]);
        }
      }
      return;
    }
  }
  @unroll for (var w = 0u; w < resultBytes; w++) {
    let at = first + w;
    if (at < allWords) {
      if (resultWords == 1) { TENSOR[at] = words[w]; } else { TENSOR[at / resultWords][at % resultWords] = words[w]; }
    }
  }
}
