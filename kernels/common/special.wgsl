// Functions that WGSL lacks, or has with too little accuracy or too few values.

fn ifNegative4(x: vec4f, instead: vec4f) -> vec4f { return select(x, instead, x < vec4f()); }

// Gives x where that is NaN, which min and max would drop. It goes by the bits, since compilers take floats to be finite.
fn keepNaN4(x: vec4f, otherwise: vec4f) -> vec4f {
  return select(otherwise, x, (bitcast<vec4u>(x) & vec4(0x7fffffffu)) > vec4(0x7f800000u));
}

// Makes a normal number of a subnormal one, which a GPU may take for zero.
fn unflushable4(x: vec4f) -> vec4f {
  let bits = bitcast<vec4u>(x);
  let subnormal = (bits & vec4(0x7fffffffu)) - 1 < vec4(0x007fffffu);
  return bitcast<vec4f>(select(bits, bits | vec4(0x00800000u), subnormal));
}

// Near zero it is Taylor's series, and elsewhere formula 7.1.26 of Abramowitz and Stegun, which errs by under 1.5e-7.
fn erf4(x: vec4f) -> vec4f {
  let size = min(abs(x), vec4(6.0));
  let s = size * size;
  let series = size * 1.1283791671 * (1 + s * (-1.0 / 3 + s * (0.1 + s * (-1.0 / 42 + s * (1.0 / 216 - s * (1.0 / 1320))))));
  let t = 1 / (1 + 0.3275911 * size);
  let tail = exp(-s) * t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  let value = select(1 - tail, series, size < vec4(0.5));
  return select(value, -value, x < vec4f());
}

// The sine of x plus some quarter turns. The built-in sin and cos may be off by 2^-11, too much for rotary tables.
// A quarter turn is taken off in three pieces, of which the first two multiply without rounding.
fn sine4(x: vec4f, quarters: i32) -> vec4f {
  let turns = round(x * 0.63661977237);
  let rest = fma(turns, vec4(-7.54978995e-8), fma(turns, vec4(-4.837512969970703e-4), fma(turns, vec4(-1.5703125), x)));
  let r = keepNaN4(rest, clamp(rest, vec4(-1.0), vec4(1.0)));
  let s = r * r;
  let sine = r + r * s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880))));
  let cosine = 1 + s * (-0.5 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320))));
  let quadrant = vec4i(turns - 4 * floor(turns * 0.25)) + quarters;
  let value = select(sine, cosine, (quadrant & vec4(1)) != vec4i());
  return select(value, -value, (quadrant & vec4(2)) != vec4i());
}

// log(1 + e) is 2 * atanh(e / (2 + e)), whose series keeps the digits of a small e.
fn softplus4(x: vec4f) -> vec4f {
  let e = exp(-abs(x));
  let z = e / (2 + e);
  let s = z * z;
  return max(x, vec4f()) + 2 * z * (1 + s * (1.0 / 3 + s * (0.2 + s * (1.0 / 7 + s * (1.0 / 9 + s * (1.0 / 11 + s * (1.0 / 13)))))));
}

// The built-in pow takes no base below zero, nor zero itself. The squares and cubes of norms and GELU are multiplied out.
fn power4(a: vec4f, b: vec4f) -> vec4f {
  let bits = bitcast<vec4u>(a);
  let ofZero = select(vec4u(), vec4(0x7f800000u), b < vec4f());
  var result = select(bitcast<vec4u>(pow(abs(a), b)), ofZero, (bits << vec4(1u)) == vec4u());
  result |= select(vec4u(), bits & vec4(0x80000000u), fract(b * 0.5) == vec4(0.5));
  result = select(result, vec4(0x7fc00000u), (a < vec4f()) & (b != floor(b)));
  let general = select(keepNaN4(a, bitcast<vec4f>(result)), vec4(1.0), b == vec4f());
  return select(select(general, a * a * a, b == vec4(3.0)), a * a, b == vec4(2.0));
}
