// A thread for each element of the present keys, or of the present values: a past one, or a new one with its bias.

{{include "bound.wgsl"}}
{{include "attention/masks.wgsl"}}
@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 256 + lane;
  if (i >= B * G * T * WIDTH) { return; }
  let channel = i % WIDTH;
  let position = i / WIDTH % T;
  let head = i / (WIDTH * T);
  var element = 0.0;
  var bound = EXACT;
  if (position >= P) {
    @fold if (T > P) { element = LOAD_NEW(rowStart(vec3u(STEPS[0], STEPS[1], STEPS[2]), head / G, head % G, position - P) + channel); }
    @fold if (BIAS_START >= 0) {
      let added = load_bias(BIAS_START + head % G * WIDTH + channel);
      bound = sumBound(abs(element) + abs(added), 2);
      element += added;
    }
  } else {
    @fold if (P > 0) { element = LOAD_PAST((head * P + position) * WIDTH + channel); }
  }
  STORE(i, element);
  @fold if (writesBounds) { STORE_BOUND(i, bound); }
}
