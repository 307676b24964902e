// Attention on tensors of rank 4, a thread for each element, and the fault that the test names.

fn score(head: u32, token: u32, position: u32) -> f32 {
  let keyHead = {{if eq .fault "heads-in-turn"}}head % G{{else}}head / (H / G){{end}};
  var sum = 0.0;
  for (var c = 0u; c < D; c++) { sum += load_query((head * S + token) * D + c) * load_key((keyHead * T + position) * D + c); }
  return sum * {{if eq .fault "scale-of-values"}}inverseSqrt(f32(Dv)){{else}}scale{{end}};
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= output_count) { return; }
  let head = id.x / (S * Dv);
  let token = id.x / Dv % S;
  let seen = token + {{if eq .fault "sees-the-next-key"}}2{{else}}1{{end}};
  var sum = 0.0;
  var total = 0.0;
  for (var position = 0u; position < min(seen, T); position++) {
    let weight = exp(score(head, token, position) - score(head, token, 0));
    sum += weight * load_value((head / (H / G) * T + position) * Dv + id.x % Dv);
    total += weight;
  }
  store_output(id.x, sum / total);
}
