// Stands in for 8 by 8 matrix units. Each of a subgroup's 16 threads keeps four sums of one row.
// A loaded operand is just its place in `staged`.
alias Right = u32;
alias Sums = vec4f;
var<private> inSubgroup: u32;

fn stagedValue(eight: u32, i: u32) -> f32 { return unpack2x16float(staged[eight][i / 2])[i % 2]; }

fn multiplyAccumulate(a: u32, w: u32, sums: Sums) -> Sums {
  var result = sums;
  for (var i = 0u; i < 32; i++) {
    let k = i % 8;
    let column = inSubgroup % 2 * 4 + i / 8;
    let weight = stagedValue(w + select(k, column, alongK) * pitchW, select(column, k, alongK));
    result[i / 8] += stagedValue(a + inSubgroup / 2 * pitchA, k) * weight;
  }
  return result;
}

fn storeSums(at: u32, sums: Sums, stride: u32) { staged[at + inSubgroup / 2 * stride + inSubgroup % 2] = bitcast<vec4u>(sums); }
