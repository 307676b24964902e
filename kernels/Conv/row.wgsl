// A row is one channel of one batch.

fn start(row: u32) -> f32 { return {{if .hasBias}}load_bias(row % C){{else}}0{{end}}; }

fn tap(row: u32, j: u32) -> f32 { return load_w(row % C * K + j); }

// Step t of the row with its padding. A step before the row wraps around, and so is past its end too.
fn padded(row: u32, t: u32) -> f32 {
  const hasPadding = padBefore > 0 || (outL - 1) * stride + (K - 1) * dilation >= L;
  return select(load_x(row * L + t - padBefore), 0.0, hasPadding && t - padBefore >= L);
}
