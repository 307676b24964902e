// Each thread writes 16 bytes at a time, whatever the type. In the flat output
// the ones lie cols + 1 elements apart, so one division finds the next of them.

const perChunk = 16 / elementBytes;
const spacing = cols + 1;

// The bits of a one at the given element of a chunk.
fn oneAt(element: u32) -> vec4u {
  let byte = element * elementBytes;
  let low = select(vec4u(), vec4(u32(oneLow) << (byte % 4 * 8)), vec4(byte / 4) == vec4u(0, 1, 2, 3));
  return select(low, vec4u(oneHigh), vec4(byte / 4 + 1) == vec4u(0, 1, 2, 3));
}

fn chunk(index: u32) -> vec4u {
  let first = index * perChunk;
  let next = (max(first, firstOne) - firstOne + cols) / spacing;
  var bits = vec4u();
  {{- range .onesPerChunk}}
  let element{{.}} = firstOne + (next + {{.}}) * spacing - first;
  if (element{{.}} < perChunk && next + {{.}} < ones) { bits |= oneAt(element{{.}}); }
  {{- end}}
  return bits;
}

fn write(index: u32) {
  if (index < words / 4) { output[index] = chunk(index); }
  {{- range mod .words 4}}
  if (index == words / 4) { output[index][{{.}}] = chunk(index)[{{.}}]; }
  {{- end}}
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * workgroupSize * chunks + lane;
  {{- range .chunks}}
  write(first + {{.}} * workgroupSize);
  {{- end}}
}
