// One thread for four filters at one pixel.

{{include "bound.wgsl"}}
{{include "product/plain_sums.wgsl"}}
{{include "convolution/terms.wgsl"}}
// The terms, and their magnitudes.
alias Sums = mat2x4f;

const pieces = K;

fn piece(filters: vec4u, pixel: u32, k: u32) -> Sums {
  let source = inputOf(pixelAt(pixel), k);
  if (!source.inside) { return Sums(); }
  var terms = vec4(load_x(source.place));
  @unroll for (var i = 0u; i < min(4, M); i++) { terms[i] *= load_w(weightPlace(filters[i], k)); }
  return Sums(terms, abs(terms));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const filterFours = (M + 3) / 4;
  let thread = groupIndex(group) * workgroupSize + lane;
  let batch = thread / N / filterFours;
  let firstFilter = thread / N % filterFours * 4;
  let pixel = thread % N;
  if (batch >= batches) { return; }
  selectBatch(batch);
  let sums = addPieces(fourRows(firstFilter), pixel);
  for (var i = 0u; i < min(4, M - firstFilter); i++) {
    let channel = batch * M + firstFilter + i;
    let start = {{if .hasBias}}load_bias(channel % (groups * M)){{else}}0.0{{end}};
    store_y(channel * N + pixel, start + sums[0][i]);
    store_bound_y(channel * N + pixel, sumBound(abs(start) + sums[1][i], K + 1));
  }
}
