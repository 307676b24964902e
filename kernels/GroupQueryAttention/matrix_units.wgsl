// Every load and store of the matrix units. Offsets are in elements of 16 bytes.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);

alias Left = subgroup_matrix_left<f16, matrixK, matrixM>;
alias Right = subgroup_matrix_right<f16, matrixN, matrixK>;
alias Sums = subgroup_matrix_result<f32, matrixN, matrixM>;

fn loadQueries(subgroup: u32, at: u32) -> Left { return subgroupMatrixLoad<Left, row_major>(&products[subgroup], at, u32(productPitch)); }
fn loadWeights(subgroup: u32, at: u32) -> Left { return subgroupMatrixLoad<Left, row_major>(&weights[subgroup], at, u32(weightPitch)); }
fn loadKeys(at: u32) -> Right { return subgroupMatrixLoad<Right, col_major>(&keys, at, u32(keyPitch)); }
fn loadValues(at: u32) -> Right { return subgroupMatrixLoad<Right, row_major>(&values, at, u32(valuePitch)); }

// Matrix m down and n across in a subgroup's `products`.
fn loadSums(subgroup: u32, m: u32, n: u32) -> Sums {
  return subgroupMatrixLoad<Sums, row_major>(&products[subgroup], m * matrixM * productPitch + n * matrixN / 4, u32(productPitch));
}

fn storeSums(subgroup: u32, m: u32, n: u32, sums: Sums) {
  subgroupMatrixStore<row_major>(&products[subgroup], m * matrixM * productPitch + n * matrixN / 4, sums, u32(productPitch));
}
