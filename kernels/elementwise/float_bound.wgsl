// The bound of a result y of the inputs a and b. It is the twin of that in floats.go, which gives errorTerms.

{{include "bound.wgsl"}}
fn floatBound(a: f32, b: f32, y: f32) -> f32 {
  const absolute = errorTerms[0];
  const perInput = errorTerms[1];
  const ulpsPerB = errorTerms[3];
  const ulpsPerLog = errorTerms[4];
  const ofSigmoid = errorTerms[5] != 0;
  const isExact = errorTerms[6] != 0;
  if (isExact) { return EXACT; }
  var ulps = f32(errorTerms[2]);
  if (ulpsPerB > 0) { ulps += ulpsPerB * abs(b); }
  if (ulpsPerLog > 0) { ulps += ulpsPerLog * abs(log(max(abs(y), 0x1p-126))); }
  if (ofSigmoid) { ulps += (3 + 2 * min(abs(a), 200)) * (1 - y); }
  var bound = f32(absolute);
  if (perInput > 0) { bound += perInput * abs(a) + perInput * abs(b); }
  if (ulps > 0) { bound += ulps * 2 * SINGLE_ROUNDING * abs(y); }
  return bound;
}
