// flushes is right, since WGSL lets subnormals be flushed. The others lose more than that.

fn flushed(x: f32) -> f32 {
{{- if eq .way "plain"}}
  return x;
{{- else}}
  return select(x, 0, abs(x) < {{if eq .way "flushes"}}0x1p-14{{else}}0x1p-12{{end}});
{{- end}}
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 64 + lane;
  if (i < c_count) { store_c(i, flushed(flushed(load_a(i)) * flushed(load_b(i)))); }
}
