// One thread for four rows of one output column, which decodes its weights one by one.
// Sharing a weight among rows shortens the time that a CPU takes to check a large case.

{{include "bound.wgsl"}}
{{include "book.wgsl"}}
// Term j of each row's output, with its magnitude and its square, which the error bound needs.
fn terms(rows: vec4u, column: u32, j: u32) -> mat3x4f {
  let f = {{if .transB}}column * K + j{{else}}j * K + column{{end}};
  // The high half of a byte comes first. Shifts stand for divisions, which a CPU does one lane at a time.
  let code = (load_bT(f >> 1) >> (4 - (f & 1) * 4)) & 15;
  let weight = book[code] * load_absmaxT(f >> countTrailingZeros(u32(blockSize)));
  let at = rows * depth + j;
  let values = vec4(load_aT(at.x), load_aT(at.y), load_aT(at.z), load_aT(at.w)) * weight;
  return mat3x4(values, abs(values), values * values);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  fillBook(lane);
  workgroupBarrier();
  let thread = groupIndex(group) * workgroupSize + lane;
  let rows = thread / width * 4 + vec4u(0, 1, 2, 3);
  let column = thread % width;
  if (rows.x >= M) { return; }
  // Adding runs of sqrt(depth) terms stays within the bound even if every rounding goes one way.
  var sums = mat3x4f();
  for (var first = 0u; first < depth; first += run) {
    var part = mat3x4f();
    let end = min(first + run, depth);
    for (var j = first; j < end; j += unroll) { // lavapipe ends loops after 65,535 turns
      {{- range .unroll}}
      {{if .}}if (j + {{.}} < end) {{end}}{ part += terms(rows, column, j + {{.}}); }
      {{- end}}
    }
    sums += part;
  }
  for (var r = 0u; r < min(4, M - rows.x); r++) {
    var bound = sumBound(sums[1][r], depth);
    if (float16) { bound += HALF_ROUNDING * min(2 * sums[1][r], 8 * sqrt(sums[2][r])); }
    store_yT(rows[r] * width + column, sums[0][r]);
    store_bound_yT(rows[r] * width + column, bound);
  }
}
