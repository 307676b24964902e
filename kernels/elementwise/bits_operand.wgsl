{{include "walk.wgsl"}}
// LOAD gives element i of TENSOR, whose elements have BYTES and whose items have WORDS.
fn LOAD(i: u32) -> Number {
  var words: vec2u;
  @unroll for (var half = 0u; half < (BYTES + 3) / 4; half++) {
    let w = i / ((BYTES + 3) / BYTES) * ((BYTES + 3) / 4) + half;
    if (WORDS == 1) { words[half] = TENSOR[w]; } else { words[half] = TENSOR[w / WORDS][w % WORDS]; }
  }
  return select(extended(words.x, i, BYTES), words, BYTES == 8);
}

// FETCH gives its elements for the four of the output from i on: with one load if they are one item, or all the same.
fn FETCH(i: u32) -> Quad {
  const wholeRows = rank == 1 || dims[rank - 1] % 4 == 0;
  var quad: Quad;
  @fold if (wholeRows && STRIDES[rank - 1] == 0) {
    let element = LOAD(OFFSET(i));
    quad = Quad(element, element, element, element);
  } else if (wholeRows && WORDS == BYTES) {
    let item = TENSOR[OFFSET(i) / 4];
    @unroll for (var k = 0u; k < 4; k++) {
      if (WORDS == 1) { quad[k] = extended(item, k, BYTES); } else { quad[k] = extended(item[k * BYTES / 4], k, BYTES); }
    }
  } else {
    @unroll for (var k = 0u; k < 4; k++) { quad[k] = LOAD(OFFSET(min(i + k, count - 1))); }
  }
  return quad;
}
