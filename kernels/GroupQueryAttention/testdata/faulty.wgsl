// Attention on packed heads of one batch with the cache in place, a thread for each element, and the fault that the test names.

fn past() -> u32 { return u32(load_seqlensKT(0) + 1 - S); }
fn rounded(x: f32) -> f32 { return unpack2x16float(pack2x16float(vec2(x))).x; }

fn rotated(token: u32, start: u32, channel: u32) -> f32 {
  let at = ({{if ne .fault "positions-from-zero"}}past() + {{end}}token) * pairs + channel % pairs;
  let crossed = load_queryT(token * queryStride + start + (channel + pairs) % D) * load_sinCacheT(at);
  return load_queryT(token * queryStride + start + channel) * load_cosCacheT(at) + select(-crossed, crossed, channel >= pairs);
}

fn key(head: u32, position: u32, channel: u32) -> f32 {
  if (position - past() < S) { return rotated(position - past(), keyOffset + head * D, channel); }
  return load_pastKeyT((head * P + position) * D + channel);
}

fn value(head: u32, position: u32, channel: u32) -> f32 {
  if (position - past() < S) { return load_queryT((position - past()) * queryStride + valueOffset + head * D + channel); }
  return load_pastValueT((head * P + position) * D + channel);
}

fn attend(token: u32, head: u32, channel: u32) -> f32 {
  let cacheHead = {{if eq .fault "heads-take-turns"}}head % G{{else}}head / groupHeads{{end}};
  let end = past() + {{if eq .fault "sees-the-future"}}S{{else}}token + 1{{end}};
  let seen = select(window{{if eq .fault "window-one-too-wide"}} + 1{{end}}, end, window == 0);
  var total = 0.0;
  var sum = 0.0;
  var earlier = 0.0;
  for (var position = end - min(seen, end){{if eq .fault "drops-a-key"}} + 1{{end}}; position < end; position++) {
    var product = 0.0;
    for (var c = 0u; c < D; c++) { product += rotated(token, head * D, c) * key(cacheHead, position, c); }
    let weight = {{if eq .fault "float16-weights"}}rounded{{end}}(exp(scale * product));
    total += weight;
    sum += weight * value(cacheHead, position, channel);
    {{- if eq .fault "float16-sums"}}
    sum = rounded(sum);
    {{- else if eq .fault "float16-pairs"}}
    if (position % 2 == 1) { earlier += rounded(sum); sum = 0; }
    {{- end}}
  }
  return (earlier + sum) / total;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i < outputT_count) { store_outputT(i, attend(i / (H * D), i / D % H, i % D)); }
  if (i < presentKeyT_count) {
    let position = i / D % capacity;
    store_presentKeyT(i, key(i / (capacity * D), position, i % D));
    store_presentValueT(i, value(i / (capacity * D), position, i % D){{if eq .fault "clears-spare-rows"}} * f32(position < past() + S){{end}});
  }
}
