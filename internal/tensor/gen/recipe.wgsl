// The generators, as in recipe.go. The two must agree bit for bit, and every
// run compares them on sampled elements.

struct Recipe { method: u32, bits: u32, key: u32, base: u32, span: u32, exponent: i32, unused: vec2u }

const METHOD_INTEGER = 0u;
const METHOD_NORMAL_FLOAT = 2u;
const METHOD_LINEAR_MOD = 3u;

fn mixBits(seed: u32) -> u32 {
  var x = (seed ^ (seed >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

// The high half of a 64-bit product.
fn mulHigh(a: u32, b: u32) -> u32 {
  let low = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  let middle = (a & 0xffff) * (b >> 16) + (low & 0xffff);
  return (a >> 16) * (b >> 16) + (low >> 16) + (middle >> 16);
}

fn floatBits(recipe: Recipe, n: i32) -> u32 {
  let fraction = select(23u, 10u, recipe.bits == 16);
  let bias = select(127i, 15i, recipe.bits == 16);
  if (n == 0) { return 0; }
  let signBit = (u32(n) >> 31) << (recipe.bits - 1);
  let zeros = countLeadingZeros(u32(abs(n)));
  let significand = (u32(abs(n)) << zeros) >> (31 - fraction);
  let biased = 31 - i32(zeros) + recipe.exponent + bias;
  if (biased > 2 * bias) { return signBit | ((u32(2 * bias + 1) << fraction) - 1); }
  if (biased < 1) { return signBit | (significand >> u32(min(1 - biased, 31))); }
  return signBit | ((u32(biased - 1) << fraction) + significand);
}

fn generatedElement(recipe: Recipe, i: u32) -> u32 {
  if (recipe.method == METHOD_LINEAR_MOD) { return i % recipe.span * recipe.key % recipe.span; }
  var u = mixBits(mixBits(i + recipe.key) ^ recipe.key);
  if (recipe.method == METHOD_NORMAL_FLOAT) {
    let v = mixBits(u + 0x9e3779b9u);
    u = (((u >> 16) + (u & 0xffff) + (v >> 16) + (v & 0xffff)) << 14) + ((u * v) >> 18) + (3u << 13);
  }
  if (recipe.span != 0) { u = mulHigh(u, recipe.span); }
  if (recipe.method == METHOD_INTEGER) { return (recipe.base + u) & (0xffffffffu >> (32 - recipe.bits)); }
  return floatBits(recipe, i32(recipe.base + u));
}

fn generatedWord(recipe: Recipe, w: u32) -> u32 {
  var word = 0u;
  var i = w * (32 / recipe.bits);
  for (var shift = 0u; shift < 32; shift += recipe.bits) {
    word |= generatedElement(recipe, i) << shift;
    i++;
  }
  return word;
}
