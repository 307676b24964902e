// One workgroup for each row. Its threads add up the squares, and then read the row again to write it.
// The bound is the twin of that in reference.go.

{{include "bound.wgsl"}}
{{include "walk.wgsl" "OFFSET=scaleOffset" "STRIDES=scaleStrides"}}
struct Element { value: f32, slack: f32 }

{{if .hasSkip -}}
fn element(i: u32) -> Element {
  let addends = vec3(load_inputT(i), load_skipT(i % skipT_count), {{if .hasBias}}load_biasT(i % width){{else}}0{{end}});
  return Element(addends.x + addends.y + addends.z, select(1.0, 2.0, hasBias) * SINGLE_ROUNDING * dot(abs(addends), vec3(1.0)));
}

fn weight(i: u32) -> f32 { return load_gammaT(i % width); }

fn write(i: u32, sum: Element, normalised: Element) {
  store_outputT(i, normalised.value);
  store_bound_outputT(i, normalised.slack);
  @fold if (hasResidual) {
    store_residualT(i, sum.value);
    store_bound_residualT(i, sum.slack);
  }
}
{{- else -}}
fn element(i: u32) -> Element { return Element(load_x(i), 0); }

fn weight(i: u32) -> f32 { return load_scale(scaleOffset(i)); }

fn write(i: u32, sum: Element, normalised: Element) {
  store_y(i, normalised.value);
  store_bound_y(i, normalised.slack);
}
{{- end}}

// Each thread's sum of squares, and the error that the squares bring along.
var<workgroup> sums: array<vec2f, workgroupSize>;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group);
  if (row >= rows) { return; }
  var own = vec2f();
  for (var column = lane; column < width; column += workgroupSize) {
    let e = element(row * width + column);
    own += vec2(e.value * e.value, 2 * abs(e.value) * e.slack);
  }
  sums[lane] = own;
  workgroupBarrier();
  var sum = vec2f();
  for (var thread = 0u; thread < workgroupSize; thread++) { sum += sums[thread]; }

  let meanSquare = sum.x / width + epsilon;
  let slack = (sumBound(sum.x, width) + sum.y) / width / meanSquare / 2 + 20 * SINGLE_ROUNDING;
  for (var column = lane; column < width; column += workgroupSize) {
    let i = row * width + column;
    let e = element(i);
    let factor = inverseSqrt(meanSquare) * weight(i);
    write(i, e, Element(e.value * factor, (e.slack + slack * abs(e.value)) * abs(factor)));
  }
}
