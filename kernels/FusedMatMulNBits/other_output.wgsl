// STORE writes four neighbouring outputs of the second or third product.
fn STORE(row: u32, n: u32, sums: vec4f) {
  var values = sums;
  @fold if (HAS_BIAS) {
    @unroll for (var i = 0u; i < 4; i++) { values[i] += LOAD_BIAS(min(n + i, otherColumns - 1)); }
  }
  STORE_UNTIL(row * otherColumns + n, values, (row + 1) * otherColumns);
}
