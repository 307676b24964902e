// Keeps the float32 units busy with 16 independent chains. The loop's body is
// long because Firefox adds a counter to every loop, which stops unrolling.

@group(0) @binding(0) var<storage, read_write> sink: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
  let factor = vec4(sink[0].x + 0.999);
  {{- range 4}}
  var x{{.}} = vec4f(0.1, 0.2, 0.3, 0.4) * f32(lane + {{.}});
  {{- end}}
  for (var i = 0u; i < {{.Rounds}}; i++) {
    {{- range .Unrolled}}
    {{range 4}}x{{.}} = fma(x{{.}}, factor, vec4(0.001)); {{end}}
    {{- end}}
  }
  let total = x0 + x1 + x2 + x3;
  if (dot(total, total) == sink[1].x) { sink[2] = total; } // never, but no compiler can know
}
