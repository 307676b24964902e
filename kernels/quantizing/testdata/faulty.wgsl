// QuantizeLinear with one scale, a thread for four codes, and the fault that the test names.

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let steps = load4_x(4 * id.x) / load_scale(0);
  let codes = {{if eq .fault "ties-go-up"}}floor(steps + 0.5){{else}}round(steps){{end}} + f32(load_zeroPoint(0));
  store4_y(4 * id.x, {{if eq .fault "wraps-around"}}vec4u(vec4i(codes)) & vec4(255){{else}}vec4u(clamp(codes, vec4(0), vec4(255))){{end}});
}
