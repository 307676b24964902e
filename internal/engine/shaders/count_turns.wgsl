
// This is appended to a shader whose loops call wgslbench_countTurn. The count is close to lavapipe's own, but not the same.

@group(0) @binding({{.Binding}}) var<storage, read_write> wgslbench_cut: u32;

var<private> wgslbench_turns: u32;

fn wgslbench_countTurn() {
  wgslbench_turns++;
  if (wgslbench_turns == {{.Most}} - 100) { wgslbench_cut = 1; }
}
