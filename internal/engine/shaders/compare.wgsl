// Compares every element of two tensors, by the rules of internal/engine/check. NaN,
// infinity and poison are told by their bits, since compilers assume that
// floats are finite.

struct Params {
  count: u32, bits: u32, isFloat: u32, hasBounds: u32,
  scale: f32, absolute: f32, relative: f32, poison: u32,
  cols: u32, cellRows: u32, cellCols: u32, mapCols: u32,
}

struct Report {
  notFirst: atomic<u32>, // the complement of the first wrong index, since the buffer starts as zeros
  worst: atomic<u32>,    // a float that is not negative, which orders like its bits
  cells: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> got: array<u32>;
@group(0) @binding(2) var<storage, read> want: array<u32>;
@group(0) @binding(3) var<storage, read> bounds: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: Report;

const WRONG = 2.0;
const HALF_OVERFLOW = 65536.0;
const LEAST_NORMAL_HALF = 0x1p-14;

fn infinity() -> u32 { return select(0x7f800000u, 0x7c00u, params.bits == 16); }

fn magnitude(bits: u32) -> u32 { return bits & ((1u << (params.bits - 1)) - 1); }

fn value(bits: u32) -> f32 {
  if (params.bits == 32) { return bitcast<f32>(bits); }
  if (magnitude(bits) >= 0x7c00) { return select(HALF_OVERFLOW, -HALF_OVERFLOW, bits >= 0x8000); }
  // unpack2x16float may flush a subnormal.
  let size = select(bitcast<f32>((magnitude(bits) << 13) + (112u << 23)), f32(magnitude(bits)) * 0x1p-24, magnitude(bits) < 0x400);
  return select(size, -size, bits >= 0x8000);
}

fn ulp(bits: u32) -> f32 {
  if (params.bits == 16) { return bitcast<f32>((clamp(magnitude(bits) >> 10, 1, 30) + 102) << 23); }
  return bitcast<f32>((max(magnitude(bits) >> 23, 24) - 23) << 23);
}

// The error as a share of its bound. A negative slack marks an exact element.
fn share(a: u32, b: u32, slack: u32, poison: u32) -> f32 {
  if (params.isFloat == 0) { return select(WRONG, 0.0, a == b); }
  let nan = vec2(magnitude(a), magnitude(b)) > vec2(infinity());
  if (any(nan)) { return select(WRONG, 0.0, all(nan) && a != poison); }
  if (a == b || magnitude(a | b) == 0) { return 0; }
  if (params.bits == 32 && max(magnitude(a), magnitude(b)) == infinity()) { return WRONG; }
  var bound = params.absolute + params.relative * abs(value(b));
  if (params.hasBounds != 0 && slack <= infinity()) {
    if (slack == infinity()) { return 0; }
    bound += params.scale * (value(slack) + ulp(b));
  }
  let error = abs(value(a) - value(b));
  // WGSL lets a subnormal result be flushed.
  if (params.bits == 16 && params.scale > 0 && magnitude(a) == 0 && error - bound < LEAST_NORMAL_HALF) { return 0; }
  if (bound == 0 || error > bound) { return WRONG; }
  return min(error / bound, 1);
}

fn reject(i: u32) {
  atomicMax(&report.notFirst, ~i);
  atomicAdd(&report.cells[i / params.cols / params.cellRows * params.mapCols + i % params.cols / params.cellCols], 1);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stride = groups.x * 256;
  if (params.bits == 64) {
    for (var i = id.x; i < params.count; i += stride) {
      if (got[2 * i] != want[2 * i] || got[2 * i + 1] != want[2 * i + 1]) { reject(i); }
    }
    return;
  }
  let perWord = 32 / params.bits;
  let mask = 0xffffffffu >> (32 - params.bits);
  let words = (params.count + perWord - 1) / perWord;
  var worst = 0.0;
  for (var w = id.x; w < words; w += stride) {
    let a = got[w];
    let b = want[w];
    if (a == b && (a & 0xffff) != (params.poison & 0xffff) && (a >> 16) != (params.poison >> 16)) { continue; }
    let slack = bounds[w * params.hasBounds];
    for (var part = 0u; part < min(perWord, params.count - w * perWord); part++) {
      let shift = part * params.bits;
      let s = share((a >> shift) & mask, (b >> shift) & mask, (slack >> shift) & mask, params.poison & mask);
      if (s > 1) { reject(w * perWord + part); } else { worst = max(worst, s); }
    }
  }
  if (worst > 0) { atomicMax(&report.worst, bitcast<u32>(worst)); }
}
