// SpelledAttention for one head of scaled tokens with a mask, a thread for each element, and the fault that the test names.

fn score(token: u32, position: u32) -> f32 {
  var sum = 0.0;
  for (var c = 0u; c < D; c++) { sum += load_query(token * D + c) * load_key(position * D + c); }
  let scaled = sum * load_factor(0){{if ne .fault "no-early-factor"}} * load_earlyFactor(0){{end}};
  return scaled + load_mask({{if eq .fault "mask-of-the-next-key"}}(position + 1) % T{{else}}position{{end}});
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= output_count) { return; }
  var sum = 0.0;
  var total = 0.0;
  for (var position = 0u; position < T; position++) {
    let weight = exp(score(id.x / Dv, position) - score(id.x / Dv, 0));
    sum += weight * load_value(position * Dv + id.x % Dv);
    total += weight;
  }
  store_output(id.x, sum / total);
}
