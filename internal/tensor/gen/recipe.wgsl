// The generators, as in recipe.go. The two must agree bit for bit, and every
// run compares them on sampled elements.

struct Recipe { method: u32, bits: u32, key: u32, base: u32, span: u32, exponent: i32, sparsity: u32, unused: u32 }

const METHOD_INTEGER = 0u;
const METHOD_NORMAL_FLOAT = 2u;
const METHOD_LINEAR_MOD = 3u;
const METHOD_BLOCKS = 4u;
const METHOD_CANCELLING = 5u;

fn mixBits(seed: u32) -> u32 {
  var x = (seed ^ (seed >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

fn randomBits(key: u32, i: u32) -> u32 { return mixBits(mixBits(i + key) ^ key); }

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
  if (recipe.method == METHOD_CANCELLING) {
    let largeAndNegative = (vec2(0x555u, 0x144u) >> vec2(i % 13)) & vec2(1u);
    return select(recipe.span, recipe.base | (largeAndNegative.y << (recipe.bits - 1)), largeAndNegative.x != 0);
  }
  var u = randomBits(recipe.key, i);
  if (recipe.sparsity != 0 && mixBits(~u) % recipe.sparsity != 0) { return 0; }
  if (recipe.method == METHOD_NORMAL_FLOAT) {
    let v = mixBits(u + 0x9e3779b9u);
    u = (((u >> 16) + (u & 0xffff) + (v >> 16) + (v & 0xffff)) << 14) + ((u * v) >> 18) + (3u << 13);
  }
  if (recipe.span != 0) { u = mulHigh(u, recipe.span); }
  if (recipe.method == METHOD_INTEGER) { return (recipe.base + u) & (0xffffffffu >> (32 - recipe.bits)); }
  return floatBits(recipe, i32(recipe.base + u));
}

fn blockHalf(recipe: Recipe, h: u32) -> u32 {
  let u = randomBits(recipe.key, h) & 0xffff;
  return select(u, (u & (recipe.base >> 16)) + (u32(recipe.exponent + 15) << 10), h % recipe.span < (recipe.base & 0xffff));
}

fn generatedWord(recipe: Recipe, w: u32) -> u32 {
  if (recipe.method == METHOD_BLOCKS) { return blockHalf(recipe, 2 * w) | (blockHalf(recipe, 2 * w + 1) << 16); }
  var word = 0u;
  var i = w * (32 / recipe.bits);
  for (var shift = 0u; shift < 32; shift += recipe.bits) {
    word |= generatedElement(recipe, i) << shift;
    i++;
  }
  return word;
}
