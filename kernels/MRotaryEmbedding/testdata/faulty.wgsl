// M-RoPE on a rank-4 tensor of one batch, a thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= y_count) { return; }
  let channel = i % D;
  var value = load_x(i){{if eq .fault "copy-off-by-an-ulp"}} * select(1.0, 1.0000001, channel >= 2 * pairs){{end}};
  if (channel < 2 * pairs) {
    let pair = channel % pairs;
    let stream = {{if eq .fault "one-stream"}}0u{{else}}u32(pair >= section0) + u32(pair >= section0 + section1){{end}};
    var position = u32(index_positionIds(select(stream * S + i / D % S, 0, consecutive)));
    {{if ne .fault "first-position-for-all"}}if (consecutive) { position += i / D % S; }{{end}}
    let at = position * pairs + pair;
    let crossed = select(-load_x(min(i + pairs, y_count - 1)), load_x(max(i, pairs) - pairs), channel >= pairs);
    value = value * load_cos(at) {{if eq .fault "flipped-sign"}}-{{else}}+{{end}} crossed * load_sin(at);
  }
  store_y(i, value);
}
