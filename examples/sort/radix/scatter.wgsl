// A thread for each chunk of keys, which moves them in order to the next free place of their digit.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x * chunkSize; i < min((id.x + 1) * chunkSize, n); i++) {
    let slot = (sorted[i] >> shift) % digits * chunks + id.x;
    spare[counts[slot]] = sorted[i];
    counts[slot]++;
  }
}
