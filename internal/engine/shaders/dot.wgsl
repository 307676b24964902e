// Keeps the integer units busy with 16 independent chains of products of four bytes. It has the shape of fma.wgsl.

@group(0) @binding(0) var<storage, read_write> sink: array<vec4u>;

fn dots(x: vec4u, factor: u32) -> vec4u {
  return bitcast<vec4u>(vec4(dot4I8Packed(x.x, factor), dot4I8Packed(x.y, factor), dot4I8Packed(x.z, factor), dot4I8Packed(x.w, factor)));
}

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
  let factor = sink[0].x + 0x7f3b9d65;
  {{- range 4}}
  var x{{.}} = vec4u(1, 3, 5, 7) * (8 * lane + {{.}});
  {{- end}}
  for (var i = 0u; i < {{.Rounds}}; i++) {
    {{- range .Unrolled}}
    {{range 4}}x{{.}} = dots(x{{.}}, factor); {{end}}
    {{- end}}
  }
  let total = x0 + x1 + x2 + x3;
  if (dot(total, total) == sink[1].x + 0x7fffffff) { sink[2] = total; } // hardly ever, but no compiler can know
}
