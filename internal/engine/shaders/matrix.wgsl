// Keeps the matrix units busy with independent products from registers.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;

@group(0) @binding(0) var<storage, read> operands: array<f16>;
@group(0) @binding(1) var<storage, read_write> sink: array<f32>;

@compute @workgroup_size(256)
fn main() {
  let a = subgroupMatrixLoad<subgroup_matrix_left<f16, {{.K}}, {{.M}}>, row_major>(&operands, 0, {{.K}});
  let b = subgroupMatrixLoad<subgroup_matrix_right<f16, {{.N}}, {{.K}}>, row_major>(&operands, 1024, {{.N}});
  {{- range .Chains}}
  var sum{{.}} = subgroup_matrix_result<f32, {{$.N}}, {{$.M}}>({{.}});
  {{- end}}
  for (var i = 0u; i < {{.Rounds}}; i++) {
    {{- range .Chains}}
    sum{{.}} = subgroupMatrixMultiplyAccumulate(a, b, sum{{.}});
    {{- end}}
  }
  {{- range .Chains}}
  subgroupMatrixStore<row_major>(&sink, {{.}} * 1024, sum{{.}}, {{$.N}});
  {{- end}}
}
