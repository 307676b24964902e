// One thread for each element. The bound is the twin of that in batch.go.

{{include "bound.wgsl"}}
{{include "batch_channel.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * workgroupSize + lane;
  if (i >= y_count) { return; }
  let channel = channelOf(i);
  let magnitude = (abs(load_x(i)) + abs(channel.average)) * abs(channel.factor) + abs(channel.offset);
  store_y(i, (load_x(i) - channel.average) * channel.factor + channel.offset);
  store_bound_y(i, 20 * SINGLE_ROUNDING * magnitude);
}
