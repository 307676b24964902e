// The twins of the bounds in reference.go, from a row's state and the sum of its elements' magnitudes.

{{include "bound.wgsl"}}
fn logBound(relative: f32, x: f32) -> f32 { return relative + (8 + 6 * abs(log(x))) * SINGLE_ROUNDING; }

fn bound(state: State, magnitude: f32) -> f32 {
{{- if or .integers .findsIndex (eq .reduction "Max" "Min")}}
  return EXACT;
{{- else if eq .reduction "Sum" "L1"}}
  return sumBound(magnitude, width);
{{- else if eq .reduction "SumSquare"}}
  return sumBound(state, width);
{{- else if eq .reduction "Mean"}}
  return (sumBound(magnitude, width) + 6 * SINGLE_ROUNDING * abs(state)) / max(width, 1);
{{- else if eq .reduction "L2"}}
  return finish(state) * (sumBound(1, width) / 2 + 9 * SINGLE_ROUNDING);
{{- else if eq .reduction "LogSum"}}
  return logBound(sumBound(magnitude, width) / state, state);
{{- else if eq .reduction "LogSumExp"}}
  return logBound(sumBound(1, width) + (48 + 5 * log(f32(max(width, 1)))) * SINGLE_ROUNDING, state.y);
{{- else}}
  return width * SINGLE_ROUNDING * abs(state);
{{- end}}
}
