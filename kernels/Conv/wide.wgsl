// A thread writes aligned groups of four outputs that follow each other. Within one row they share each tap,
// and the compiler loads a step only once for all that use it. Groups that span rows are summed one by one.

{{include "row.wgsl"}}
fn convolve(i: u32) -> f32 {
  let row = i / outL;
  var sum = start(row);
  @unroll for (var j = 0u; j < K; j++) { sum += tap(row, j) * padded(row, i % outL * stride + j * dilation); }
  return sum;
}

fn convolve4(row: u32, step: u32) -> vec4f {
  var sum = vec4(start(row));
  @unroll for (var j = 0u; j < K; j++) {
    var steps: vec4f;
    @unroll for (var k = 0u; k < 4; k++) { steps[k] = padded(row, step * stride + (k * stride + j * dilation)); }
    sum += tap(row, j) * steps;
  }
  return sum;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (groupIndex(group) * workgroupSize + lane) * 4 * quads;
  if (first >= y_count) { return; }
  if (outL % (4 * quads) == 0 || first % outL + 4 * quads <= outL) {
    var sums: array<vec4f, quads>;
    @unroll for (var q = 0u; q < quads; q++) { sums[q] = convolve4(first / outL, first % outL + 4 * q); }
    @unroll for (var q = 0u; q < quads; q++) { store4_y(first + 4 * q, sums[q]); }
    return;
  }
  @unroll for (var q = 0u; q < quads; q++) {
    let i = first + 4 * q;
    store4Until_y(i, vec4(convolve(i), convolve(i + 1), convolve(i + 2), convolve(i + 3)), y_count);
  }
}
