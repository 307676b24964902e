// Control flow in which threads part, pointers, memory, and what is defined only at run time.
struct Padded { a: u32, b: vec3f, c: mat2x2f, @size(12) d: i32, e: array<vec2u, 2> }

const table = array(3, 1, 4, 1, 5);
override scale = 3u;
var<private> calls = 10u;
var<workgroup> padded: array<Padded, 64>;
var<workgroup> total: atomic<i32>;
var<workgroup> flag: u32;

fn next() -> u32 {
  calls++;
  return calls;
}

fn bump(p: ptr<function, array<u32, 4>>, i: u32) { (*p)[i] += i; }
fn add(a: u32, b: u32) -> u32 { return a + b; }

fn stepsToOne(start: u32) -> u32 {
  var n = start;
  for (var steps = 0u; ; steps++) {
    if (n == 1) { return steps; }
    if (n % 2 == 0) { n /= 2; continue; }
    n = 3 * n + 1;
  }
}

fn classify(n: u32) -> i32 {
  var result = 0;
  switch (n % 5) {
    case 0, 1: { result = 1; }
    default: { result = 2; }
    case 2: {
      if (n > 20) { break; }
      result = 3;
    }
  }
  return result;
}

fn test(thread: u32) {
  assert(thread >= 7 || stepsToOne(thread + 1) == array(0u, 1, 7, 2, 5, 8, 16)[min(thread, 6)]);
  assert(classify(thread) == array(1, 1, select(3, 0, thread > 20), 2, 2)[thread % 5]);

  var sum = 0u;
  var i = 0u;
  loop {
    let step = 2u;
    if (i == 4) { continue; }
    sum += i;
    continuing {
      i += step;
      break if i > thread;
    }
  }
  assert(sum == thread / 2 * (thread / 2 + 1) - select(0u, 4, thread >= 4));
  while (i > 1) { i--; }
  assert(i == 1);

  assert(calls + next() == 21 && add(next(), add(next(), 1)) == 26);
  let skipped = thread % 2 == 0 || next() == 0;
  assert(calls == 13 + thread % 2 && skipped == (thread % 2 == 0));

  var slots = array(1u, 1, 1, 1);
  let before = slots;
  bump(&slots, thread % 4);
  slots[next() * 0] *= scale;
  assert(slots[thread % 4] == select(1 + thread % 4, 3, thread % 4 == 0) && before[thread % 4] == 1 && calls == 14 + thread % 2);
  var v = vec3(1, 2, 3);
  v = v.zxy;
  v[thread % 3] += table[thread % 5];
  assert(v.x + v.y + v.z == 6 + table[thread % 5] && (thread % 3 == 0 || v.x == 3));

  let zero = i32(thread / 64);
  let least = i32(-2147483648) + zero;
  assert(7 / zero == 7 && 7 % zero == 0 && least / (zero - 1) == least && least % (zero - 1) == 0 && -least == least);
  assert(1u << (thread + 32) == 1u << (thread % 32) && u32(f32(zero) - 5) == 0 && i32(f32(zero) + 1e20) >= 2147483520);

  assert(padded[thread].d == 0);
  padded[thread] = Padded(thread, vec3(1, 2, 3), mat2x2(4, 5, 6, 7), -1, array(vec2u(8), vec2u(9, 10)));
  let own = &padded[thread];
  own.c[1].x += f32(thread);
  atomicSub(&total, i32(thread));
  if (thread == 9) { flag = 5; }
  assert(workgroupUniformLoad(&flag) == 5);
  let other = padded[63 - thread];
  assert(other.a == 63 - thread && other.b.z == 3 && other.c[1].x == f32(69 - thread) && other.d == -1 && other.e[1].y == 10);
  assert(atomicLoad(&total) == -2016);
  workgroupBarrier();
  if (thread == 0) {
    assert(atomicMax(&total, 3) == -2016 && atomicExchange(&total, 6) == 3 && atomicXor(&total, 3) == 6);
    let failed = atomicCompareExchangeWeak(&total, 4, 9);
    assert(!failed.exchanged && failed.old_value == 5 && atomicMin(&total, -1) == 5);
  }
}
