// a / b, rounded to nearest. WGSL lets its own division be 2.5 ulps off, which would change codes near a tie.
fn quotient(a: f32, b: f32) -> f32 {
  let bits = bitcast<vec2u>(vec2(a, b));
  let exponents = vec2i((bits >> vec2(23u)) & vec2(255u));
  let digits = (bits & vec2(0x7fffffu)) | vec2(0x800000u);
  let smaller = u32(digits.x < digits.y);
  let exponent = exponents.x - exponents.y + 127 - i32(smaller);
  if (min(min(exponents.x, exponents.y), exponent) < 1 || max(max(exponents.x, exponents.y), exponent) > 254) { return a / b; }

  // Long division gives one bit more than a float holds. The quotient of two floats is never a tie.
  var rest = (digits.x << smaller) - digits.y;
  var result = 0u;
  @unroll for (var i = 0u; i < 3; i++) {
    result = (result << 8) | ((rest << 8) / digits.y);
    rest = (rest << 8) % digits.y;
  }
  return bitcast<f32>(((bits.x ^ bits.y) & 0x80000000u) | ((u32(exponent) << 23) + (result + 1) / 2));
}

fn encode(value: f32, divisor: f32, zero: f32) -> y_type {
  var steps = clamp(value / divisor, -0x1p18, 0x1p18); // past every code
  // Only within a few ulps of a tie can the division's error change the code.
  if (abs(fract(steps) - 0.5) <= abs(steps) * 0x1p-20) { steps = quotient(value, divisor); }
  return y_type(clamp(round(steps) + zero, leastCode, mostCode));
}
