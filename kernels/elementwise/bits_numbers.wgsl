// Elements of any type as 64 bits, the low word first: an integer is extended by its sign, and a float
// is its bits. Compilers drop the work on a high word that no result needs. It is the twin of exact.go.

alias Number = vec2u;

const SIGN = 1u << (min(inputBytes, 4) * 8 - 1); // of a float
const INFINITY = select(0x7f800000u, 0x7c00u, inputBytes == 2);

fn flag(holds: bool) -> Number { return Number(u32(holds), 0); }

fn isSet(n: Number) -> bool { return any(select(n, n & Number(~SIGN), isFloat) != Number()); }

fn isNaN(n: Number) -> bool { return isFloat && (n.x & ~SIGN) > INFINITY; }

fn isNegative(n: Number) -> bool { return isSigned && i32(n.y) < 0; }

fn plus(a: Number, b: Number) -> Number { return a + b + Number(0, u32(a.x + b.x < a.x)); }

fn minus(a: Number, b: Number) -> Number { return a - b - Number(0, u32(a.x < b.x)); }

fn negatedIf(negative: bool, n: Number) -> Number { return select(n, minus(Number(), n), negative); }

fn magnitude(n: Number) -> Number { return negatedIf(isNegative(n), n); }

// WGSL shifts by the count's low five bits alone.
fn shiftedLeft(n: Number, by: u32) -> Number {
  let within = Number(n.x << by, (n.y << by) | ((n.x >> 1) >> (31 - by)));
  return select(select(within, Number(0, n.x << by), by >= 32), Number(), by >= 64);
}

fn shiftedRight(n: Number, by: u32) -> Number {
  let within = Number((n.x >> by) | ((n.y << 1) << (31 - by)), n.y >> by);
  return select(select(within, Number(n.y >> by, 0), by >= 32), Number(), by >= 64);
}

fn isBelowUnsigned(a: Number, b: Number) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }

// A key orders as an unsigned integer just as its number does. Both zeros of a float have the same.
fn key(n: Number) -> Number {
  if (isFloat) { return Number(select(SIGN + n.x, SIGN - (n.x & ~SIGN), n.x >= SIGN), 0); }
  return n ^ Number(0, select(0, 0x80000000u, isSigned));
}

fn isLess(a: Number, b: Number) -> bool { return isBelowUnsigned(key(a), key(b)) && !isNaN(a) && !isNaN(b); }

fn isEqual(a: Number, b: Number) -> bool { return all(key(a) == key(b)) && !isNaN(a); }

fn greatest(a: Number, b: Number) -> Number { return select(a, b, isLess(a, b) || isNaN(b)); }

fn least(a: Number, b: Number) -> Number { return select(a, b, isLess(b, a) || isNaN(b)); }
