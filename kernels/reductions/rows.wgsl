// `lanes` threads share a row, or one part of a long one. Each has all its loads in flight at once,
// with no branch between them. join_parts.wgsl then finishes the rows that have several parts.
{{if .shuffles}}enable subgroups;{{end}}

{{include "layout.wgsl"}}
{{include "floats.wgsl"}}
{{include "row_share.wgsl"}}
{{include "across_lanes.wgsl" "ACROSS=joinAcross" "JOIN=join" "BUFFER=states" "f32=State"}}
// Neighbours in memory should go to neighbouring threads. Where those are
// in different rows, the threads are numbered anew with the rows taking turns.
fn threadOf(index: u32) -> u32 {
  const rowsPerGroup = workgroupSize / lanes;
  return select(index % rowsPerGroup * lanes + index / rowsPerGroup, index, contiguous);
}

fn stateOf(piece: Piece, column: u32) -> State {
  @fold if (pieceSize == 4) {
    return join(join(single(piece.x, column), single(piece.y, column + 1)), join(single(piece.z, column + 2), single(piece.w, column + 3)));
  } else {
    return single(piece, column);
  }
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let thread = threadOf(index);
  let share = shareOf(group, thread);
  var state: State;
  @unroll for (var p = 0u; p < pieces; p++) {
    let column = select(0, columnOf(share, p), inRow(share, p));
    let own = stateOf({{.load}}_x(placeOf(share.row, column)), column);
    let counted = select(neutral(own), own, inRow(share, p));
    if (p == 0) { state = counted; } else { state = join(state, counted); }
  }
  state = joinAcross(state, thread);
  if (share.lane > 0 || share.spare) { return; }
  @fold if (parts > 1) { partStates[share.row * parts + share.part] = state; } else { storeResult(share.row, state); }
}
