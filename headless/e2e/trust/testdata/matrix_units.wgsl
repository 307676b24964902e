// Stands in for 8 by 8 matrix units. Each of a subgroup's 16 threads keeps four sums of one row.
// A loaded operand is just its place in `staged`.
alias Sums = vec4f;
var<private> inSubgroup: u32;

fn multiplyAccumulate(a: u32, w: u32, sums: Sums) -> Sums {
  var result = sums;
  let row = staged[a + inSubgroup / 2 * pitch];
  for (var i = 0u; i < 16; i++) {
    let column = staged[w + (inSubgroup % 2 * 4 + i / 4) * pitch];
    result[i / 4] += dot(unpack2x16float(row[i % 4]), unpack2x16float(column[i % 4]));
  }
  return result;
}

fn storeSums(at: u32, sums: Sums, stride: u32) { staged[at + inSubgroup / 2 * stride + inSubgroup % 2] = bitcast<vec4u>(sums); }
