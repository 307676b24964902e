// Gemm with transB, a thread for each element, and the fault that the test names.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= y_count) { return; }
  let row = id.x / N;
  let column = id.x % N;
  var sum = 0.0;
  for (var k = 0u; k < K; k++) { sum += load_a(row * K + k) * load_b(column * K + k); }
  let added = beta * load_c({{if eq .fault "c-along-columns"}}column % c_count{{else}}row * cSteps[0] + column * cSteps[1]{{end}});
  store_y(id.x, {{if eq .fault "alpha-on-c"}}alpha * (sum + added){{else}}alpha * sum + added{{end}});
}
