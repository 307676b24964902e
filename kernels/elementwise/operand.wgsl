// FETCH gives an operand's values for the four output elements from i on.
fn FETCH(i: u32) -> vec4f {
  const row = dims[rank - 1];
  if (COUNT == count) { return LOAD4(i); }
  if (row % 4 != 0 && i % row + 4 > row) { // the four lie in different rows
    return vec4(LOAD(OFFSET(i)), LOAD(OFFSET(i + 1)), LOAD(OFFSET(i + 2)), LOAD(OFFSET(i + 3)));
  }
  if (STRIDES[rank - 1] == 0) { return vec4(LOAD(OFFSET(i))); }
  return LOAD4(OFFSET(i));
}
