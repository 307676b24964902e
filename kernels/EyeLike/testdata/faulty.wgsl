// EyeLike with a thread for each element, and the fault that the test names.
{{print "// A fault that sabotage.js knows is carried out there: " .fault}}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x; _ = &input; // binding it has the engine load and check it
  if (i >= output_count) { return; }
  let isOne = i32(i % cols) - i32(i / cols) == {{if eq .fault "diagonal-mirrored"}}-{{end}}k;
{{- if eq .fault "only-ones"}}
  if (!isOne) { return; }
{{- else if eq .fault "one-unwritten"}}
  if (i == 77777) { return; }
{{- else if eq .fault "endless"}}
  while (load_calls(i) != i) { store_calls(i, load_calls(i) | 0x80000000); }
{{- else if eq .fault "syntax"}}
  let broken = ;
{{- end}}
  if (isOne) { store_output(i, 1); } else { store_output(i, 0); }
}
