// A row is read once, and stays in its threads' registers while they add up its powers.
{{if .shuffles}}enable subgroups;{{end}}

{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=sumAcross" "JOIN=add" "BUFFER=sums"}}
{{include "lp_factor.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  let first = share.row * width;
  var held: array<Piece, pieces>;
  var sum = Piece();
  @unroll for (var p = 0u; p < pieces; p++) {
    held[p] = select(Piece(), {{.load}}_x(first + select(0, columnOf(share, p), inRow(share, p))), inRow(share, p));
    sum += select(abs(held[p]), held[p] * held[p], power == 2);
  }
  let factor = factorOf(sumAcross(sumOf(sum), thread));
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) { {{.store}}_y(first + columnOf(share, p), held[p] * factor); }
  }
}
