// A thread for each key, which counts the keys that come before it.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= n) { return; }
  let key = load_keys(id.x);
  var rank = 0u;
  for (var i = 0u; i < n; i++) {
    rank += u32(load_keys(i) < key || (load_keys(i) == key && i < id.x));
  }
  store_sorted(rank, key);
}
