struct S { a: u32, rest: array<vec2<f32>>, }
@group(0) @binding(0) var<storage> s: S;
var<workgroup> count: atomic<u32>;
const limit = 1 << 40;
override n = 4;
alias Row = array<f32, n * 2>;
var<workgroup> row: Row;
const limit = 2; // ERROR declared twice
const_assert limit < 0; // ERROR does not hold
const broken = ; // ERROR expected an expression, but found ';'

fn twice(x: u32) -> u32 { return x << 1; }

@compute @workgroup_size(n)
fn main(
  @builtin(workgroup_id) group: vec3, // ERROR is not a type
  @builtin(local_invocation_index) i: u32,
) {
  var x: u32 = limit >> 39;
  let less = i<x || x>i;
  let nested: array<vec2<u32>, 1>= array(vec2(select(1, i, i < x)));
  for (; x < arrayLength(&s.rest); x++) { row[x] = s.rest[x].y; }
  x = 1i; // ERROR expected u32, but this is i32
  x = limit; // ERROR 1099511627776 does not fit u32
  x = select(0, 1, less); // ERROR expected u32, but this is i32
  x = 1 << i; // ERROR expected u32, but this is i32
  x = i + 1.5; // ERROR '+' does not take (u32, abstract-float)
  x = i & 1 | 2; // ERROR mixing '&' and '|' needs brackets
  x = i << 1 + 2; // ERROR mixing '+' and '<<' needs brackets
  x = i / 0; // ERROR divides by a constant zero
  x = i << 32; // ERROR must be less than 32
  x = -i; // ERROR 'unary -' does not take (u32)
  x = count; // ERROR no values of type atomic<u32>
  x = twice(i, i); // ERROR takes 1 arguments, not 2
  x = nested[1].x; // ERROR the index 1 is outside
  x = nested[0].z; // ERROR has no member 'z'
  x = missing; // ERROR no value is called 'missing'
  x = 4294967296u; // ERROR not a number that its type can hold
  i = 1; // ERROR cannot be assigned to
  s.a = 1; // ERROR cannot be assigned to
  let x = 1; // ERROR declared twice
  let shared = 1; // ERROR reserved word
  const c = i; // ERROR must be a constant expression
  _ = 1h; // ERROR needs 'enable f16;'
  _ = subgroupAdd(i); // ERROR needs 'enable subgroups;'
  _ = 1e38f * 10; // ERROR gives +Inf as f32
  _ = array(&x); // ERROR does not take
  _ = vec3(1, 2); // ERROR does not take
  _ = mat2x2f() * vec3f(); // ERROR does not take
  _ = bitcast<vec2u>(i); // ERROR does not take
  _ = atomicAdd(&x, 1); // ERROR does not take
  _ = workgroupBarrier(); // ERROR gives no value
  if (i) {} // ERROR expected bool, but this is u32
  switch (i) { case 1: {} } // ERROR one default
  break; // ERROR cannot stand here
  return 1; // ERROR does not fit the result of main
}
