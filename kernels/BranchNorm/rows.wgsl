// All four inputs are loaded before the first sum, and the row stays in registers throughout.
// What does not need a sum comes before it, so that little is left to do after each.
{{if .shuffles}}enable subgroups;{{end}}

{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=branchSum" "JOIN=add" "BUFFER=branchSums"}}
{{include "across_lanes.wgsl" "ACROSS=residualSum" "JOIN=add" "BUFFER=residualSums"}}
struct Held { branch: Piece, branchGamma: Piece, residual: Piece, gamma: Piece }

fn fetch(share: Share, p: u32) -> Held {
  let column = min(columnOf(share, p), width - pieceSize);
  let i = share.row * width + column;
  return Held(
    select(Piece(), {{.load}}_branchT(i), inRow(share, p)), {{.load}}_branchGammaT(column),
    select(Piece(), {{.load}}_inputT(i), inRow(share, p)), {{.load}}_gammaT(column));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  var held: array<Held, pieces>;
  var squares = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = fetch(share, p);
    squares += held[p].branch * held[p].branch;
    held[p].branch *= held[p].branchGamma;
  }
  let branchScale = inverseSqrt(branchSum(sumOf(squares), thread) / width + branchEpsilon);

  squares = Piece();
  var weighted: array<Piece, pieces>;
  @unroll for (var p = 0u; p < pieces; p++) {
    let residual = held[p].residual + held[p].branch * branchScale;
    squares += residual * residual;
    weighted[p] = residual * held[p].gamma;
    if (hasResidual) {
      if (owns(share, p)) { {{.store}}_residualT(share.row * width + columnOf(share, p), residual); }
    }
  }
  let scale = inverseSqrt(residualSum(sumOf(squares), thread) / width + epsilon);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_outputT(share.row * width + columnOf(share, p), weighted[p] * scale); }
  }
}
