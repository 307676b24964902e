// A row is read once, and stays in its threads' registers while they find its mean and then the squares around
// that. Squares from the same pass as the mean would save a barrier, but lose the variance where the mean is large.
{{if .shuffles}}enable subgroups;{{end}}

{{include "centred_held.wgsl"}}
{{include "weights.wgsl"}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(group, thread);
  let first = share.row * width;
  var scales: array<Piece, pieces>;
  var shifts: array<Piece, pieces>;
  @unroll for (var p = 0u; p < pieces; p++) {
    let i = first + select(0, columnOf(share, p), inRow(share, p));
    scales[p] = scaleAt(i);
    shifts[p] = shiftAt(i);
  }
  var sum = holdAndSum(share);
  @unroll for (var p = 0u; p < select(0, pieces, hasResidual); p++) {
    if (owns(share, p)) { {{.store}}_residualT(first + columnOf(share, p), held[p]); }
  }
  @fold if (parts > 1) {
    sum = 0;
    for (var part = share.lane; part < parts; part += lanes) { sum += partSums[share.row * parts + part].x; }
  }
  let average = sumAcross(sum, thread) / width;

  var squares = centre(share, average);
  @fold if (parts > 1) {
    squares = 0;
    for (var part = share.lane; part < parts; part += lanes) {
      let other = partSums[share.row * parts + part];
      let gap = other.x / lengthOf(part) - average;
      squares += other.y + lengthOf(part) * gap * gap;
    }
  }
  let inverse = inverseSqrt(squaresAcross(squares, thread) / width + epsilon);
  @unroll for (var p = 0u; p < pieces; p++) {
    if (owns(share, p)) {
      {{.store}}_{{if .hasSkip}}outputT{{else}}y{{end}}(first + columnOf(share, p), held[p] * scales[p] * inverse + shifts[p]);
    }
  }
  if (columnOf(share, 0) == 0 && !share.spare) {
    @fold if (hasMean) { store_mean(share.row, average); }
    @fold if (hasInvStdDev) { store_invStdDev(share.row, inverse); }
  }
}
