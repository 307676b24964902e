// Each thread writes 16 bytes at a time, whatever the type. In the flat output
// the ones lie cols + 1 elements apart, so one division finds the next of them.

const bytes = rows * cols * elementBytes;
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
  @unroll for (var n = 0u; n < onesPerChunk; n++) {
    let element = firstOne + (next + n) * spacing - first;
    if (element < perChunk && next + n < ones) { bits |= oneAt(element); }
  }
  return bits;
}

{{include "store_chunk.wgsl" "STORE=store" "TENSOR=output" "BYTES=bytes"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * workgroupSize * chunks + lane;
  @unroll for (var c = 0u; c < chunks; c++) { store(first + c * workgroupSize, chunk(first + c * workgroupSize)); }
}
