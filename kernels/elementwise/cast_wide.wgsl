// A thread writes 16 bytes, from one or two wide loads.

{{include "cast.wgsl"}}
{{include "store_chunk.wgsl" "STORE=store" "TENSOR=y" "BYTES=count * toBytes"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = groupIndex(group) * workgroupSize + lane;
  @fold if (fromBytes > toBytes) {
    let low = x[2 * index];
    let high = x[2 * index + 1];
    store(index, vec4(narrowPair(low.xy), narrowPair(low.zw), narrowPair(high.xy), narrowPair(high.zw)));
  } else if (fromBytes < toBytes) {
    let words = x[index];
    store(index, vec4(widenPair(words.x), widenPair(words.y)));
  } else {
    store(index, x[index]);
  }
}
