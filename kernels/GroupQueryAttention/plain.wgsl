// A workgroup for each head of the output.

{{include "lengths.wgsl"}}
{{include "attention/plain_softmax.wgsl"}}
{{include "attention/quad.wgsl" "WIDTH=D" "QUAD=queryQuad" "LOAD=load_queries" "LOAD4=load4_queries"}}
{{include "attention/quad.wgsl" "WIDTH=D" "QUAD=keyQuad" "LOAD=load_presentKeyT" "LOAD4=load4_presentKeyT"}}
{{include "attention/quad.wgsl" "WIDTH=D" "QUAD=valueQuad" "LOAD=load_presentValueT" "LOAD4=load4_presentValueT"}}

// The starts of a query, of its head of the cache and of its row of the bias; the keys that it sees, and the first new one.
struct Head { query: u32, cache: u32, bias: u32, first: u32, end: u32, firstNew: u32 }

// A mask may be infinite, and is held to what arithmetic can take.
fn biasOf(head: Head, position: u32) -> f32 { return {{if .hasBias}}max(load_attentionBiasT(head.bias + position), -1e30){{else}}0{{end}}; }

fn queryAt(head: Head, channel: u32) -> vec4f { return queryQuad(head.query, channel); }
fn keyAt(head: Head, position: u32, channel: u32) -> vec4f { return keyQuad(head.cache + position * D, channel); }
fn valueAt(head: Head, position: u32, channel: u32) -> vec4f { return valueQuad(head.cache + position * D, channel); }

fn driftsOf(head: Head, position: u32) -> f32 {
  return select(1f, 2f, position >= head.firstNew && (pairs > 0 || normed)) * select(1f, 2f, normed);
}

@compute @workgroup_size(run)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let outputHead = groupIndex(group) / slices;
  if (outputHead >= B * S * H) { return; }
  let batch = outputHead / (S * H);
  let position = pastTokens(batch) + outputHead / H % S;
  let cache = (batch * G + outputHead % H / groupHeads) * capacity * D;
  let bias = batch * biasBatchStride + outputHead % H * biasHeadStride + outputHead / H % S * biasTokenStride;
  let head = Head(outputHead * D, cache, bias, firstSeen(position), position + 1, pastTokens(batch));
  let channel = (groupIndex(group) % slices * run + thread) * 4;

  let s = softmax(head, channel, thread);
  let bound = errorBound(head, s, channel, thread);
  for (var i = 0u; i < 4 && channel + i < D; i++) {
    store_outputT(outputHead * D + channel + i, select(s.mean[i], 0, blind));
    store_bound_outputT(outputHead * D + channel + i, select(bound[i], EXACT, blind));
  }
}
