// A workgroup for each head of each query.

{{include "attention/masks.wgsl"}}
{{include "attention/plain_softmax.wgsl" "biasOf=biasAt"}}
{{include "inputs.wgsl"}}
struct Head { batch: u32, index: u32, token: u32, first: u32, end: u32 }

fn queryAt(head: Head, channel: u32) -> vec4f { return queryQuad(head.batch, head.index, head.token, channel); }
fn keyAt(head: Head, position: u32, channel: u32) -> vec4f { return keyQuad(head.batch, head.index / (H / G), position, channel); }
fn valueAt(head: Head, position: u32, channel: u32) -> vec4f { return valueQuad(head.batch, head.index / (H / G), position, channel); }
fn biasAt(head: Head, position: u32) -> f32 { return biasOf(head.batch, head.index, head.token, position); }
fn driftsOf(head: Head, position: u32) -> f32 { return 2; }

@compute @workgroup_size(run)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = groupIndex(group) / slices;
  if (row >= B * H * S) { return; }
  let token = row % S;
  let head = Head(row / (H * S), row / S % H, token, 0, select(T, min(T, P + token + 1), causal));
  let channel = (groupIndex(group) % slices * run + thread) * 4;

  let s = softmax(head, channel, thread);
  let bound = errorBound(head, s, channel, thread);
  let start = rowStart(vec3u(outputSteps[0], outputSteps[1], outputSteps[2]), head.batch, head.index, token) + channel;
  for (var i = 0u; i < 4 && channel + i < Dv; i++) {
    store_output(start + i, select(s.mean[i], 0, s.top < NONE_SEEN));
    store_bound_output(start + i, select(bound[i], 0, s.top < NONE_SEEN));
  }
}
