// OFFSET(i) is where element i of a dense tensor of shape `dims` lies in one that has STRIDES.
// It is the twin of internal/op/walk.go. A negative stride wraps around, as the sum then does.
fn OFFSET(i: u32) -> u32 {
  var rest = i;
  var offset = 0u;
  @unroll for (var axis = rank - 1; axis > 0; axis--) {
    offset += rest % dims[axis] * u32(i32(STRIDES[axis]));
    rest /= dims[axis];
  }
  return offset + rest * u32(i32(STRIDES[0]));
}
