// The scale and the zero point of element i.
fn scalingOf(i: u32) -> vec2f {
  let at = i / inner / along * scaleSteps[0] + i / inner % along / block * scaleSteps[1] + i % inner * scaleSteps[2];
  return vec2(load_scale(at), {{if .hasZeroPoint}}f32(load_zeroPoint(at)){{else}}0{{end}});
}
