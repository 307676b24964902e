// A thread for each chunk of keys, which counts their digits. The counts lie digit by digit, so their scan gives places.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x * chunkSize; i < min((id.x + 1) * chunkSize, n); i++) {
    counts[(sorted[i] >> shift) % digits * chunks + id.x]++;
  }
}
