// Products and quotients of integers, which wrap.

fn times(a: Number, b: Number) -> Number {
  let halvesA = vec2(a.x & 0xffff, a.x >> 16);
  let halvesB = vec2(b.x & 0xffff, b.x >> 16);
  let middle = halvesA.y * halvesB.x + ((halvesA.x * halvesB.x) >> 16);
  let carried = (middle >> 16) + ((halvesA.x * halvesB.y + (middle & 0xffff)) >> 16);
  return Number(a.x * b.x, halvesA.y * halvesB.y + carried + a.x * b.y + a.y * b.x);
}

// Rounds toward zero, and gives 0 for a divisor of 0. Only numbers beyond 32 bits take the long division.
fn quotient(a: Number, b: Number) -> Number {
  if (!isSet(b)) { return Number(); }
  var rest = magnitude(a);
  let divisor = magnitude(b);
  var result = Number(rest.x / divisor.x, 0);
  if (inputBytes == 8 && (rest.y | divisor.y) != 0) {
    result = Number();
    for (var place = 63u; place < 64; place--) {
      if (isBelowUnsigned(shiftedRight(rest, place), divisor)) { continue; }
      rest = minus(rest, shiftedLeft(divisor, place));
      result |= shiftedLeft(Number(1, 0), place);
    }
  }
  return negatedIf(isNegative(a) != isNegative(b), result);
}

fn remainder(a: Number, b: Number, hasDividendsSign: bool) -> Number {
  let rest = select(Number(), minus(a, times(quotient(a, b), b)), isSet(b));
  return select(plus(rest, b), rest, hasDividendsSign || !isSet(rest) || isNegative(a) == isNegative(b));
}

fn power(a: Number, b: Number) -> Number {
  var result = flag(!isNegative(b) || all(magnitude(a) == Number(1, 0)));
  var square = a;
  for (var exponent = magnitude(b); isSet(exponent); exponent = shiftedRight(exponent, 1)) {
    if (exponent.x % 2 == 1) { result = times(result, square); }
    square = times(square, square);
  }
  return result;
}
