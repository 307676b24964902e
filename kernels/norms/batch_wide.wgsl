// A thread takes an aligned group of four elements. They share a channel if its size is a multiple of four.

{{include "batch_channel.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = (groupIndex(group) * workgroupSize + lane) * 4;
  if (i >= y_count) { return; }
  var values = load4_x(i);
  @unroll for (var k = 0u; k < 4; k++) {
    let channel = channelOf(i + select(k, 0, inner % 4 == 0));
    values[k] = (values[k] - channel.average) * channel.factor + channel.offset;
  }
  store4_y(i, values);
}
