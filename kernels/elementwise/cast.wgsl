// Conversions between the bits of float32 and of float16. WGSL leaves open what becomes of
// infinities, NaN and numbers too large for float16, so those never reach its own conversions.

fn narrow(bits: u32) -> u32 {
  const HALF_OVERFLOW = 0x477ff000u; // 65,520, the least number that rounds to infinity
  let magnitude = bits & 0x7fffffff;
  let finite = pack2x16float(vec2(bitcast<f32>(min(magnitude, HALF_OVERFLOW - 1)), 0));
  let special = select(0x7c00u, 0x7e00u, magnitude > 0x7f800000);
  return ((bits >> 16) & 0x8000) | select(finite, special, magnitude >= HALF_OVERFLOW);
}

fn narrowPair(bits: vec2u) -> u32 { return narrow(bits.x) | (narrow(bits.y) << 16); }

fn widenPair(word: u32) -> vec2u {
  let halves = vec2(word & 0xffff, word >> 16);
  let special = ((halves & vec2(0x8000u)) << vec2(16u)) | (halves << vec2(13u)) | vec2(0x7f800000u);
  return select(bitcast<vec2u>(unpack2x16float(word)), special, (halves & vec2(0x7c00u)) == vec2(0x7c00u));
}
