// fetch_NAME(i) gives what an operand holds for the output elements i to i + 3.
// Every condition and divisor is a constant, so one branch is left and no division.

fn offset(i: u32, strides: array<u32, axes>) -> u32 {
  var at = 0u;
  {{- range $axis, $step := .steps}}{{if $step}}
  at += i / {{$step}} % shape[{{$axis}}] * strides[{{$axis}}];
  {{- end}}{{end}}
  return at;
}

const inOneRow = shape[axes - 1] % 4 == 0;
{{range .operands}}
fn fetch_{{.}}(i: u32) -> vec4<{{.}}_type> {
  if ({{.}}_count == count) { return load4_{{.}}(i); }
  let first = offset(i, {{.}}Strides);
  if (inOneRow && {{.}}Strides[axes - 1] == 1) { return load4_{{.}}(first); }
  if (inOneRow || {{.}}_count == 1) { return vec4(load_{{.}}(first)); }
  return vec4(load_{{.}}(first), load_{{.}}(offset(i + 1, {{.}}Strides)),
              load_{{.}}(offset(i + 2, {{.}}Strides)), load_{{.}}(offset(i + 3, {{.}}Strides)));
}
{{end}}
