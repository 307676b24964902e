// Operators and built-in functions on values. The test also runs this with each var as a const.
enable f16;

struct Pair { a: i32, b: vec2f }

fn near(a: vec4f, b: vec4f) -> bool { return all(abs(a - b) < vec4(1e-3)); }

fn test(thread: u32) {
  var seven = 7i;
  var big = 0xfffffff0u;
  var half = 0.5f;
  var v = vec3f(1, 2, 3);
  var m = mat2x3f(1, 2, 3, 4, 5, 6);
  var pairs = array(Pair(1, vec2(2, 3)), Pair(4, vec2(5, 6)));

  assert(-seven / 2 == -3 && -seven % 4 == -3 && seven--seven == 14);
  assert(big / 16 == 0x0fffffff && big % 7 == 2 && big % 32 == 16 && big + 17 == 1);
  assert(-seven >> 1 == -4 && big >> 4 == 0x0fffffff && seven << 2 == 28);
  assert((~seven) == -8 && (seven ^ 2) == 5 && (seven | 8) == 15 && (big & 0xff) == 0xf0);
  assert(i32(big) == -16 && u32(-seven) == 0xfffffff9 && f32(big) == 4294967296.0 && bool(half) && u32(seven > 0) == 1);
  assert(i32(half - 3) == -2 && u32(half + 3) == 3 && big > 1 && -seven < 1);
  assert(f16(half + 2048.5) == 2048h || f16(half + 2048.5) == 2050h);
  assert(f16(half) * 3h + 1h == 2.5h && max(f16(half), 1h) == 1h && i32(f16(seven)) == 7);
  assert(0x1.8p1 * half == 1.5 && 0x1f == 31 && 1e1f == 10 && .5 == half && 5.5 % (half + 1) == 1);

  assert(all(v.zyx == vec3(3, 2, 1)) && all(vec4(v.rg, half, 0) == vec4(1, 2, 0.5, 0)) && v[2] == 3);
  assert(all(2 * v - 1 == vec3(1, 3, 5)) && any(v > vec3(2.5)) && !any(v < vec3(half)) && all(vec3i(v) == vec3(1, 2, 3)));
  assert(all(select(v, vec3f(), v > vec3(1.5)) == vec3(1, 0, 0)) && select(1, 2, seven > 0) == 2);
  assert(all(m * v.xy == vec3(9, 12, 15)) && all(v * m == vec2(14, 32)) && all((m + m * half)[1] == vec3(6, 7.5, 9)));
  assert(all((transpose(m) * m)[1] == vec2(32, 77)) && all((m * transpose(m))[2] == vec3(27, 36, 45)));
  assert(determinant(mat3x3(v, vec3(0, 1, 4), vec3(5, 6, 0))) == 1 && determinant(mat2x2(v.xy, v.zx)) == -5);
  assert(pairs[1].b.y == 6 && pairs[seven - 7].a == 1 && Pair().b.x == 0);

  assert(near(vec4(sin(half), cos(half), tan(half), tanh(half)), vec4(0.47943, 0.87758, 0.54630, 0.46212)));
  assert(near(vec4(asin(half), acos(half), atan(half), atan2(half, -1)), vec4(0.52360, 1.04720, 0.46365, 2.67795)));
  assert(near(vec4(sinh(half), cosh(half), asinh(half), atanh(half)), vec4(0.52110, 1.12763, 0.48121, 0.54931)));
  assert(near(vec4(exp(half), exp2(half), log(half), log2(half)), vec4(1.64872, 1.41421, -0.69315, -1)));
  assert(near(vec4(sqrt(half), inverseSqrt(half), pow(half, 3), acosh(half + 1)), vec4(0.70711, 1.41421, 0.125, 0.96242)));
  assert(near(vec4(degrees(half), radians(half), smoothstep(0, 2, half), mix(2, 4, half)), vec4(28.64789, 0.00873, 0.15625, 3)));
  assert(all(round(vec4(half, half + 1, half + 2, -half - 1)) == vec4(0, 2, 2, -2)));
  assert(all(vec4(floor(-half), ceil(half), trunc(-half - 1), fract(-half / 2)) == vec4(-1, 1, -1, 0.75)));
  assert(all(vec4(sign(-half), step(0.5, half), saturate(half * 3), clamp(half, 1, 2)) == vec4(-1, 1, 1, 1)));
  assert(abs(-seven) == 7 && sign(-seven) == -1 && min(-seven, 1) == -7 && max(big, 1) == big && clamp(seven, 0, 3) == 3);
  assert(fma(half, 3, 1) == 2.5 && ldexp(half, seven) == 64 && abs(quantizeToF16(half / 5) - 0.1) > 1e-5);
  assert(frexp(half * 12).fract == 0.75 && frexp(v).exp.z == 2 && modf(-half - 2).whole == -2 && modf(-half - 2).fract == -0.5);
  assert(dot(v, v) == 14 && dot(vec2(seven), vec2(1, -2)) == -7 && all(cross(v, vec3(4, 5, 6)) == vec3(-3, 6, -3)));
  assert(near(vec4(length(v), distance(v, v.zyx), normalize(v).z, length(-half)), vec4(3.74166, 2.82843, 0.80178, 0.5)));
  assert(all(reflect(v, vec3(0, 1, 0)) == vec3(1, -2, 3)) && all(faceForward(v, v, v) == -v));
  assert(near(vec4(refract(vec2(0.6, -0.8), vec2(0, 1), half), refract(vec2(0.6, -0.8), vec2(0, 1), 4 * half)), vec4(0.3, -0.95394, 0, 0)));

  assert(countOneBits(big) == 28 && countLeadingZeros(seven) == 29 && countTrailingZeros(big) == 4 && reverseBits(big) == 0x0fffffff);
  assert(firstLeadingBit(seven) == 2 && firstLeadingBit(-seven) == 2 && firstLeadingBit(big) == 31 && firstLeadingBit(seven - 8) == -1);
  assert(firstTrailingBit(big) == 4 && firstTrailingBit(big - big) == 0xffffffff);
  assert(extractBits(big, 2, 4) == 12 && extractBits(seven, 1, 2) == -1 && extractBits(big, 0, 32) == big && extractBits(seven, 3, 0) == 0);
  assert(insertBits(big, 5, 4, 4) == 0xffffff50 && insertBits(seven, -1, 30, 2) == -1073741817);
  assert(bitcast<u32>(half) == 0x3f000000 && bitcast<u32>(vec2(f16(half), -2h)) == 0xc0003800);
  assert(all(bitcast<vec4h>(vec2(big & 0x3c00, 0x40000000)) == vec4h(1, 0, 0, 2)));
  assert(pack2x16float(vec2(half, -2)) == 0xc0003800 && all(unpack2x16float(big & 0xc0003800) == vec2(half, -2)));
  assert(pack4x8unorm(vec4(half, 2, -1, 0.25)) == 0x4000ff80 && pack4x8snorm(vec4(half, -2, 1, 0)) == 0x007f8140);
  assert(pack2x16unorm(vec2(half, 1)) == 0xffff8000 && pack2x16snorm(vec2(-2 * half, 0.25)) == 0x20008001);
  assert(near(unpack4x8unorm(big & 0xff0033ff), vec4(0.94118, 0.2, 0, 1)) && near(unpack4x8snorm(big & 0x807f00ff), vec4(-0.12598, 0, 1, -1)));
  assert(near(vec4(unpack2x16unorm(big & 0xffff0000), unpack2x16snorm(big & 0x80004000)), vec4(0, 1, 0.5, -1)));
  assert(pack4xI8(vec4(seven, -1, 256, 2)) == 0x0200ff07 && pack4xI8Clamp(vec4(seven, -200, 200, 0)) == 0x007f8007);
  assert(pack4xU8(vec4(big, 1, 2, 3)) == 0x030201f0 && pack4xU8Clamp(vec4(big, 1, 2, 3)) == 0x030201ff);
  assert(all(unpack4xI8(big) == vec4(-16, -1, -1, -1)) && all(unpack4xU8(big) == vec4(240, 255, 255, 255)));
  assert(dot4I8Packed(big, 0x01020304) == -70 && dot4U8Packed(big, 0x01020304) == 2490);
}
