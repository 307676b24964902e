// The weight and the gate are applied before the sum, so that one product is left to do after it.
{{if .shuffles}}enable subgroups;{{end}}

{{include "nonlinear.wgsl"}}
{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=rowSum" "JOIN=add" "BUFFER=rowSums"}}
fn silu(z: Piece) -> Piece { return z * sigmoid4(vec4f(z)){{if eq .pieceSize 1}}.x{{end}}; }

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  var gated: array<Piece, pieces>;
  var squares = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    let column = min(columnOf(share, p), width - pieceSize);
    let value = select(Piece(), {{.load}}_x(share.row * width + column), inRow(share, p));
    squares += value * value;
    gated[p] = value * {{.load}}_gamma(column) * silu({{.load}}_gate(share.row * width + column));
  }
  let scale = inverseSqrt(rowSum(sumOf(squares), thread) / width + epsilon);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_y(share.row * width + columnOf(share, p), gated[p] * scale); }
  }
}
