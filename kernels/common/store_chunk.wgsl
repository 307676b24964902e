// STORE writes 16 bytes of TENSOR, an array<vec4u> that holds BYTES, and leaves out the words past its end.
fn STORE(index: u32, value: vec4u) {
  const words = (BYTES + 3) / 4;
  if (index < words / 4) { TENSOR[index] = value; }
  @unroll for (var w = 0u; w < words % 4; w++) {
    if (index == words / 4) { TENSOR[index][w] = value[w]; }
  }
}
