// How far values reach below and above zero. Floats without a sign have the order of their bits.

var<workgroup> reachBits: array<atomic<i32>, 2>;

// A thread's reach in one of `shares` shares of x.
fn reachInX(share: u32, shares: u32, lane: u32) -> vec2f {
  var own = vec2f();
  for (var first = share * workgroupSize * 4 + lane; first < x_count; first += shares * workgroupSize * 4) {
    @unroll for (var n = 0u; n < 4; n++) { own = max(own, vec2(-1, 1) * load_x(min(first + n * workgroupSize, max(x_count, 1) - 1))); }
  }
  return own;
}

// The reach of all threads of the workgroup.
fn reachOfAll(own: vec2f) -> vec2f {
  atomicMax(&reachBits[0], bitcast<i32>(own.x));
  atomicMax(&reachBits[1], bitcast<i32>(own.y));
  workgroupBarrier();
  return bitcast<vec2f>(vec2(atomicLoad(&reachBits[0]), atomicLoad(&reachBits[1])));
}
