// A thread writes an aligned group of four outputs. Their taps are written out, so that all the
// loads are in flight at once, and the compiler finds each axis's weights only once.

{{include "taps.wgsl" "EXTRA=0"}}
fn resized(i: u32) -> f32 {
  @fold if (tapCount == 1) {
    return load_x(tapOf(i, 0).place);
  } else {
    var sum = 0.0;
    var weights = 0.0;
    @unroll for (var n = 0u; n < tapCount; n++) {
      let tap = tapOf(i, n);
      sum += tap.weight * load_x(tap.place);
      weights += tap.weight;
    }
    return sum / weights;
  }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = (groupIndex(group) * workgroupSize + lane) * 4;
  if (i < y_count) { store4_y(i, vec4(resized(i), resized(i + 1), resized(i + 2), resized(i + 3))); }
}
