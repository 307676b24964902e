// Conversions of the input's type to the result's. WGSL leaves open what becomes of infinities, NaN
// and numbers too large for their new type, so those never reach its own conversions.

fn narrow(single: u32) -> u32 {
  const HALF_OVERFLOW = 0x477ff000u; // 65,520, the least number that rounds to infinity
  let size = single & 0x7fffffff;
  let finite = pack2x16float(vec2(bitcast<f32>(min(size, HALF_OVERFLOW - 1)), 0));
  let special = select(0x7c00u, 0x7e00u, size > 0x7f800000);
  return ((single >> 16) & 0x8000) | select(finite, special, size >= HALF_OVERFLOW);
}

fn widen(half: u32) -> u32 {
  let special = ((half & 0x8000) << 16) | (half << 13) | 0x7f800000;
  return select(bitcast<u32>(unpack2x16float(half).x), special, (half & 0x7c00) == 0x7c00);
}

// The bits of the input as a float32. Of an integer, the 32 leading bits are converted.
fn toSingle(n: Number) -> u32 {
  if (isFloat) { return select(n.x, widen(n.x), inputBytes == 2); }
  let size = magnitude(n);
  let dropped = 32 - countLeadingZeros(size.y);
  let value = ldexp(f32(shiftedRight(size, dropped).x), i32(dropped));
  return bitcast<u32>(value) | select(0, 0x80000000u, isNegative(n));
}

// The low 64 bits of a float32's whole part. NaN and infinities have none set.
fn truncated(single: u32) -> Number {
  let digits = Number(extractBits(single, 0, 23) | 0x800000, 0);
  let exponent = i32(extractBits(single, 23, 8)) - 150;
  let size = select(shiftedLeft(digits, u32(exponent)), shiftedRight(digits, u32(-exponent)), exponent < 0);
  return negatedIf(single >= 0x80000000, size);
}

fn convert(n: Number) -> Number {
{{- if eq .resultType .dtypes.x}}
  return n;
{{- else if eq .resultType "bool"}}
  return flag(isSet(n));
{{- else if eq .resultType "float32"}}
  return Number(toSingle(n), 0);
{{- else if eq .resultType "float16"}}
  return Number(narrow(toSingle(n)), 0);
{{- else if .isFloat}}
  return truncated(toSingle(n));
{{- else}}
  return n;
{{- end}}
}
