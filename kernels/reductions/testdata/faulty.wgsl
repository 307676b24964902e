// A reduction along the last axis, a thread for each row, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * width;
  var sum = 0.0;
  var top = {{if eq .fault "starts-from-zero"}}0.0{{else}}load_x(first){{end}};
  var best = 0;
  for (var column = 0; column < width{{if eq .fault "drops-last-element"}} - 1{{end}}; column++) {
    let value = load_x(first + u32(column));
    sum += value;
    {{if eq .fault "float16-sum"}}sum = unpack2x16float(pack2x16float(vec2(sum, 0))).x;{{end}}
    if (value >{{if eq .fault "last-of-ties"}}={{end}} top) {
      top = value;
      best = column;
    }
  }
  store_y(id.x, {{if .findsIndex}}best{{else if eq .reduction "Max"}}top{{else if eq .reduction "Mean"}}sum / width{{else}}sum{{end}});
}
