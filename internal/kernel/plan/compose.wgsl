// What a plan made of several calls puts between them. Each thread takes whole
// words, so that float16 needs no feature. compose.go says how these are used.

struct Params { words: u32, bits: u32, seed: u32, factor: f32, absolute: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> values: array<u32>;
@group(0) @binding(2) var<storage, read> others: array<u32>;
@group(0) @binding(3) var<storage, read_write> result: array<u32>;

const THREADS = 256u;
const ROUND_UP = 1.001; // more than packing to float16 can take off

// A word holds two float16 values, or one float32, which is then taken twice.
fn unpack(word: u32) -> vec2f {
  if (params.bits == 16) { return unpack2x16float(word); }
  return vec2(bitcast<f32>(word));
}

fn pack(pair: vec2f) -> u32 {
  if (params.bits == 16) { return pack2x16float(clamp(pair, vec2(-65504.0), vec2(65504.0))); }
  return bitcast<u32>(pair.x);
}

fn exponents(word: u32) -> vec2u {
  if (params.bits == 16) { return vec2(word >> 10, word >> 26) & vec2(31); }
  return vec2((word >> 23) & 255);
}

// Told by the bits, since compilers assume that floats are finite.
fn finite(word: u32) -> vec2<bool> { return exponents(word) != vec2(select(255u, 31u, params.bits == 16)); }

// A float16 infinity may stand for a number that a fused kernel keeps in float32. It counts as 65,536.
fn overflowed(word: u32) -> vec2<bool> { return ((vec2(word, word >> 16) & vec2(0x7fff)) == vec2(0x7c00)) & vec2(params.bits == 16); }

fn unpackValue(word: u32) -> vec2f {
  let negative = (vec2(word, word >> 16) & vec2(0x8000)) != vec2(0);
  return select(unpack(word), select(vec2(65536.0), vec2(-65536.0), negative), overflowed(word));
}

// The bound that a part gives an infinity may be no number.
fn unpackBound(word: u32) -> vec2f { return select(vec2(0.0), unpack(word), finite(word)); }

// Whether elements can be moved and widened.
fn bounded(value: u32, bound: u32) -> vec2<bool> { return (finite(value) & finite(bound)) | overflowed(value); }

fn ulp(word: u32) -> vec2f {
  if (params.bits == 16) { return bitcast<vec2f>((max(exponents(word), vec2(1)) + 102) << vec2(23)); }
  return bitcast<vec2f>((max(exponents(word), vec2(24)) - 23) << vec2(23));
}

// Takes each element from the second word where the condition holds, and else from the first.
fn blend(first: u32, second: u32, condition: vec2<bool>) -> u32 {
  let mask = select(0u, 0xffffu, condition.x) | select(0u, 0xffff0000u, condition.y);
  return (first & ~mask) | (second & mask);
}

// Two numbers from -1 to 1, neither of them zero.
fn random(w: u32) -> vec2f {
  var h = w * 0x9e3779b9u + params.seed * 0x7f4a7c15u;
  h = (h ^ (h >> 16)) * 0x85ebca6bu;
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  h ^= h >> 16;
  return (vec2f(vec2(h >> 16, h & 0xffff)) - 32767.5) / 32768;
}

// Moves each value up or down by all of its bound, which is in others, or by a random share
// of `factor` times that. A negative bound marks an exact value. An infinity can only shrink,
// and stops at 1, since a bound so large is too coarse to keep it from crossing zero.
@compute @workgroup_size(THREADS)
fn perturb(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    let value = unpackValue(values[w]);
    let bound = unpackBound(others[w]);
    let change = select(params.factor * random(w), sign(random(w)), params.factor == 0) * (bound + ulp(values[w]));
    let moved = select(value + change, sign(value) * max(abs(value) - abs(change), vec2(1.0)), overflowed(values[w]));
    result[w] = blend(values[w], pack(moved), bounded(values[w], others[w]) & (bound >= vec2(0.0)));
  }
}

// Takes each element of result as far to the other side of its value.
@compute @workgroup_size(THREADS)
fn mirror(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    let moved = unpack(result[w]) - unpack(values[w]);
    result[w] = blend(values[w], pack(unpack(values[w]) - moved), finite(values[w]) & finite(result[w]) & (moved != vec2(0.0)));
  }
}

// Takes the others into result where they lie farther from the values.
@compute @workgroup_size(THREADS)
fn farther(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    let isFarther = abs(unpack(others[w]) - unpack(values[w])) > abs(unpack(result[w]) - unpack(values[w]));
    result[w] = blend(result[w], others[w], finite(others[w]) & (isFarther | !finite(result[w])));
  }
}

// Adds to the bounds in result how far the others lie from the values, times `factor`.
@compute @workgroup_size(THREADS)
fn widen(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    let change = params.factor * abs(unpack(others[w]) - unpackValue(values[w]));
    let wider = (max(unpackBound(result[w]), vec2(0.0)) + change) * ROUND_UP;
    result[w] = blend(result[w], pack(wider), bounded(values[w], result[w]) & finite(others[w]) & (change > vec2(0.0)));
  }
}

// Gives the bounds of an operator that has only a tolerance, whose relative part is `factor`.
@compute @workgroup_size(THREADS)
fn tolerate(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    result[w] = blend(0, pack((params.absolute + params.factor * abs(unpack(values[w]))) * ROUND_UP), finite(values[w]));
  }
}

@compute @workgroup_size(THREADS)
fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) { result[w] = values[w]; }
}

// For a softmax of the float16 values into the others. Where a score is rounded by a whole unit or more, as under
// a large mask, its weight may be many times as large or as small, which is further than the moves can tell.
@compute @workgroup_size(THREADS)
fn blur(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var w = id.x; w < params.words; w += groups.x * THREADS) {
    let weight = unpackBound(others[w]);
    let change = saturate(min(weight, 1 - weight) * exp(min(ulp(values[w]), vec2(32.0))));
    let isCoarse = finite(values[w]) & (ulp(values[w]) >= vec2(1.0));
    result[w] = blend(result[w], pack(change), isCoarse & (change > unpackBound(result[w])));
  }
}
