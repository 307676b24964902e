// FOUR gives four neighbours of the row that starts at `first`. Those past its end repeat the last.
fn FOUR(first: u32, n: u32) -> vec4f {
  @fold if (N % 4 == 0) {
    return LOAD4(first + n);
  } else {
    let at = first + min(n + vec4u(0, 1, 2, 3), vec4(N - 1));
    return vec4(LOAD(at.x), LOAD(at.y), LOAD(at.z), LOAD(at.w));
  }
}
