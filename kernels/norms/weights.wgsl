// The scale and the shift of a Piece at element i. Where one is broadcast along the last axis, its view is scalar.
{{include "walk.wgsl" "OFFSET=scaleOffset" "STRIDES=scaleStrides"}}
{{include "walk.wgsl" "OFFSET=shiftOffset" "STRIDES=shiftStrides"}}
fn scaleAt(i: u32) -> Piece {
  return Piece(load{{if eq .scaleView "vec4"}}4{{end}}_{{if .hasSkip}}gammaT{{else}}scale{{end}}(scaleOffset(i)));
}

fn shiftAt(i: u32) -> Piece {
  return Piece({{if .hasShift}}load{{if eq .shiftView "vec4"}}4{{end}}_{{if .hasSkip}}betaT{{else}}shift{{end}}(shiftOffset(i)){{end}});
}
