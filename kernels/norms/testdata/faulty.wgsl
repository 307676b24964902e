// A thread for each row, and the fault that the test names.

fn element(i: u32) -> f32 {
  return {{if .hasSkip}}load_inputT(i) + load_skipT(i) + {{if eq .fault "no-bias"}}0 * {{end}}load_biasT(i % width){{else}}load_x(i){{end}};
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * width;
  var squares = 0.0;
  for (var i = first; i < first + width{{if eq .fault "drops-last-square"}} - 1{{end}}; i++) {
    squares += element(i) * element(i);
    {{if eq .fault "float16-sum"}}squares = unpack2x16float(pack2x16float(vec2(squares, 0))).x;{{end}}
  }
  let rms = {{if eq .fault "epsilon-outside-the-root"}}sqrt(squares / width) + epsilon{{else}}sqrt(squares / width + epsilon){{end}};
  for (var i = first; i < first + width; i++) {
    @fold if (hasSkip) {
      store_outputT(i, element(i) / rms * load_gammaT(i % width));
      store_residualT(i, {{if eq .fault "residual-without-bias"}}load_inputT(i) + load_skipT(i){{else}}element(i){{end}});
    } else {
      store_y(i, element(i) / rms * load_scale(i % width));
    }
  }
}
