// Element i of a factor, less its zero point.
fn CENTRED(i: u32) -> i32 {
  var code = i32(LOAD(i));
  @fold if (COUNT > 0) { code -= i32(LOAD_ZERO(i / STEP % COUNT)); }
  return code;
}
