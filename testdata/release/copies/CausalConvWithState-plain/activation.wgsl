fn activate(z: f32) -> f32 {
{{- if .silu}}
  // exp only ever sees -|z|, so it cannot overflow.
  let e = exp(-abs(z));
  return z * select(1, e, z < 0) / (1 + e);
{{- else}}
  return z;
{{- end}}
}
