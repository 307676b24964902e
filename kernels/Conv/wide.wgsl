// A thread writes an aligned group of four outputs. Within one row they share each tap, and the
// compiler loads a step only once for all that use it. A group that spans rows is summed one by one.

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
  let i = (groupIndex(group) * workgroupSize + lane) * 4;
  if (i >= y_count) { return; }
  if (outL % 4 == 0 || i % outL + 4 <= outL) {
    store4_y(i, convolve4(i / outL, i % outL));
  } else {
    store4_y(i, vec4(convolve(i), convolve(i + 1), convolve(i + 2), convolve(i + 3)));
  }
}
