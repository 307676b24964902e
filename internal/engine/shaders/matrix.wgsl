// Keeps the matrix units busy with independent products from registers.
{{if eq .Operand "f16"}}enable f16;{{end}}
enable subgroups;
enable chromium_experimental_subgroup_matrix;

@group(0) @binding(0) var<storage, read> operands: array<{{.Operand}}>;
@group(0) @binding(1) var<storage, read_write> sink: array<{{.Result}}>;
@group(0) @binding(2) var<storage, read_write> chosenSize: u32; // where subgroups have a range of sizes, the compiler picks one

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(subgroup_size) size: u32) {
  let a = subgroupMatrixLoad<subgroup_matrix_left<{{.Operand}}, {{.K}}, {{.M}}>, row_major>(&operands, 0, {{.K}});
  let b = subgroupMatrixLoad<subgroup_matrix_right<{{.Operand}}, {{.N}}, {{.K}}>, row_major>(&operands, {{.Fragment}}, {{.N}});
  {{- range .Chains}}
  var sum{{.}} = subgroup_matrix_result<{{$.Result}}, {{$.N}}, {{$.M}}>({{.}});
  {{- end}}
  for (var i = 0u; i < {{.Rounds}}; i++) {
    {{- range .Chains}}
    sum{{.}} = subgroupMatrixMultiplyAccumulate(a, b, sum{{.}});
    {{- end}}
  }
  {{- range .Chains}}
  subgroupMatrixStore<row_major>(&sink, {{.}} * {{$.Fragment}}, sum{{.}}, {{$.N}});
  {{- end}}
  if (id.x == 0) { chosenSize = size; }
}
