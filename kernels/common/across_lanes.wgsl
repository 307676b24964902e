// ACROSS joins one number from each of `lanes` neighbouring threads with JOIN, and gives all of them the result.
// The whole workgroup must call it, and only once. `lanes` is a power of two that divides `workgroupSize`.
// With `shuffles`, the shader must enable subgroups. BUFFER is a name for the workgroup memory.

var<workgroup> BUFFER: array<f32, select(workgroupSize + workgroupSize / 2, workgroupSize / min(lanes, max(subgroupMin, 1)), shuffles)>;

fn ACROSS(own: f32, thread: u32) -> f32 {
  // First each `span` threads come down to one number, and then all threads join those.
  const span = select(max(lanes / select(8, 16, lanes > 128), 1), min(lanes, subgroupMin), shuffles);
  const count = lanes / span;
  let lane = thread % lanes;
  let results = thread / lanes * count;
  var value = own;
  @fold if (shuffles) {
    @unroll for (var distance = 1u; distance < span; distance *= 2) { value = JOIN(value, subgroupShuffleXor(value, distance)); }
    if (count > 1 && lane % span == 0) { BUFFER[results + lane / span] = value; }
  } else {
    const inputs = select(0, workgroupSize / 2, span > 1);
    BUFFER[inputs + thread] = value;
    @fold if (span > 1) {
      workgroupBarrier();
      if (lane < count) {
        @unroll for (var k = 1u; k < span; k++) { value = JOIN(value, BUFFER[inputs + thread + k * count]); }
        BUFFER[results + lane] = value;
      }
    }
  }
  @fold if (count > 1) {
    workgroupBarrier();
    @fold if (shuffles && count > 8) {
      const sharers = min(count, span);
      value = BUFFER[results + lane % sharers];
      @unroll for (var k = u32(sharers); k < count; k += sharers) { value = JOIN(value, BUFFER[results + lane % sharers + k]); }
      @unroll for (var distance = 1u; distance < sharers; distance *= 2) { value = JOIN(value, subgroupShuffleXor(value, distance)); }
    } else {
      value = BUFFER[results];
      @unroll for (var k = 1u; k < count; k++) { value = JOIN(value, BUFFER[results + k]); }
    }
  }
  return value;
}
