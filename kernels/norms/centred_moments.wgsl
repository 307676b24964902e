// For the plain variant: a workgroup finds its row's mean and variance. The bounds are the twins of those in reference.go.

{{include "bound.wgsl"}}
struct Element { value: f32, slack: f32 }

// The slack of `inverse` is relative.
struct Moments { average: Element, inverse: Element }

fn element(i: u32) -> Element {
{{- if .hasSkip}}
  let addends = vec3(load_inputT(i), load_skipT(i % skipT_count), {{if .hasBias}}load_biasT(i % width){{else}}0{{end}});
  return Element(addends.x + addends.y + addends.z, select(1.0, 2.0, hasBias) * SINGLE_ROUNDING * dot(abs(addends), vec3(1.0)));
{{- else}}
  return Element(load_x(i), 0);
{{- end}}
}

fn deviation(i: u32, average: Element) -> Element {
  let e = element(i);
  let value = e.value - average.value;
  return Element(value, e.slack + average.slack + SINGLE_ROUNDING * abs(value));
}

var<workgroup> sums: array<vec3f, workgroupSize>;

fn sumOfAll(own: vec3f, lane: u32) -> vec3f {
  sums[lane] = own;
  workgroupBarrier();
  var sum = vec3f();
  for (var thread = 0u; thread < workgroupSize; thread++) { sum += sums[thread]; }
  workgroupBarrier();
  return sum;
}

fn momentsOf(row: u32, lane: u32) -> Moments {
  var own = vec3f(); // the terms, their magnitudes, and the error that they bring along
  for (var column = lane; column < width; column += workgroupSize) {
    let e = element(row * width + column);
    own += vec3(e.value, abs(e.value), e.slack);
  }
  let sum = sumOfAll(own, lane);
  let average = Element(sum.x / width, (sumBound(sum.y, width) + sum.z + 6 * SINGLE_ROUNDING * abs(sum.x)) / width);

  own = vec3f();
  for (var column = lane; column < width; column += workgroupSize) {
    let d = deviation(row * width + column, average);
    own += vec3(d.value * d.value, 0, 2 * abs(d.value) * d.slack + average.slack * average.slack);
  }
  let squares = sumOfAll(own, lane);
  let variance = squares.x / width + epsilon;
  let slack = (sumBound(squares.x, width) + squares.z) / width / variance / 2 + 20 * SINGLE_ROUNDING;
  return Moments(average, Element(inverseSqrt(variance), slack));
}
