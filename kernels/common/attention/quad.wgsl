// Four channels of the row of WIDTH that begins at `start`, with zeros past its end.
fn QUAD(start: u32, channel: u32) -> vec4f {
  let at = start + min(channel + vec4u(0, 1, 2, 3), vec4(WIDTH - 1));
  var values: vec4f;
  @fold if (WIDTH % 4 == 0) {
    values = LOAD4(at.w - 3);
  } else {
    values = vec4(LOAD(at.x), LOAD(at.y), LOAD(at.z), LOAD(at.w));
  }
  return select(vec4f(), values, channel + vec4u(0, 1, 2, 3) < vec4(WIDTH));
}
