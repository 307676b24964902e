// Copies a buffer, with each thread's 16-byte loads in flight together.

@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copied: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (group.x + group.y * groups.x) * 256 * {{.}} + lane;
  {{- range .}}
  let v{{.}} = source[first + {{.}} * 256];
  {{- end}}
  {{- range .}}
  copied[first + {{.}} * 256] = v{{.}};
  {{- end}}
}
