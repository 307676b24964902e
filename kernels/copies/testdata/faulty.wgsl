// The copies on float32 matrices, a thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
{{- if eq .op "Split"}}
  const left = columns[1];
  const right = width - left;
  if (i < output0_count) { store_output0(i, load_data(i / left * width + i % left)); }
  if (i < output1_count) { store_output1(i, load_data(i / right * width + {{if eq .fault "second-part-from-the-start"}}0{{else}}left{{end}} + i % right)); }
{{- else}}
  if (i >= output_count) { return; }
  {{- if eq .op "Concat"}}
  const left = columns[1];
  let second = load_input1(i / width * {{if eq .fault "pitch-of-the-first"}}left{{else}}(width - left){{end}} + i % width - left);
  store_output(i, select(second, load_input0(i / width * left + i % width), i % width < left));
  {{- else if eq .op "Gather"}}
  let index = index_indices(i / inner);
  store_output(i, load_data(u32({{if eq .fault "negative-index-as-zero"}}max(index, 0){{else}}(index + rows) % rows{{end}}) * inner + i % inner));
  {{- else}}
  let value = load_data({{if ne .fault "from-the-start"}}first + {{end}}i / dims[1] * dataStrides[0] + i % dims[1] * dataStrides[1]);
  store_output(i, value{{if eq .fault "off-by-an-ulp"}} * 1.0000001{{end}});
  {{- end}}
{{- end}}
}
