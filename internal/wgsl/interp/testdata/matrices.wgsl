// A 4 by 8 matrix of row + column, times an 8 by 16 one whose column n is all n.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;

var<workgroup> left: array<f16, 40>;
var<workgroup> right: array<vec4h, 32>;
var<workgroup> sums: array<f32, 1024>;

fn test(thread: u32) {
  if (thread < 32) {
    left[thread / 8 * 10 + thread % 8] = f16(thread / 8 + thread % 8);
    right[thread] = vec4(f16(thread / 2));
  }
  workgroupBarrier();
  let a = subgroupMatrixLoad<subgroup_matrix_left<f16, 8, 4>, row_major>(&left, 0, 10);
  let b = subgroupMatrixLoad<subgroup_matrix_right<f16, 16, 8>>(&right, 0, true, 2);
  var products = array(subgroupMatrixMultiply<f32>(a, b), subgroup_matrix_result<f32, 16, 4>(1));
  products[1] = subgroupMatrixMultiplyAccumulate(a, b, subgroupMatrixScalarAdd(products[0], 0.5));
  let own = thread / subgroupAdd(1u) * 64;
  subgroupMatrixStore<col_major>(&sums, own, products[1 + thread / 64], 4);
  workgroupBarrier();
  assert(sums[own + thread] == f32(2 * (8 * (thread % 4) + 28) * (thread / 4)) + 0.5);
}
