// Normalises and rotates the queries of teams.wgsl.

{{include "new_queries.wgsl"}}
alias Head = array<Piece, pieces>; // a thread's share
alias Queries = array<Head, rows>;

// Also leaves the squares in the team's slot of `exchange`.
fn readQuery(task: Task, me: Member, row: u32) -> Head {
  var head = Head();
  var squares = 0.0;
  @unroll for (var p = 0u; p < pieces; p++) {
    let piece = queryPiece(task.head, row, p * lanes + me.lane, task.past);
    head[p] = piece.values;
    squares += piece.squares;
  }
  if (normed) { exchange[me.team * pitch + me.lane] = vec4(squares); }
  return head;
}

fn normalised(head: Head, me: Member) -> Head {
  var result = head;
  if (normed) {
    workgroupBarrier();
    let factor = inverseRms(teamSum(me.team).x);
    @unroll for (var p = 0u; p < pieces; p++) { result[p] *= factor; }
  }
  return result;
}

{{if .appends -}}
{{include "teams_append.wgsl"}}
{{- else -}}
fn prepare(task: Task, me: Member) -> Queries {
  var queries = Queries();
  @unroll for (var r = 0u; r < rows; r++) {
    queries[r] = normalised(readQuery(task, me, firstRowOf(task, me.team) + r), me);
    if (normed) { workgroupBarrier(); }
  }
  return queries;
}
{{- end}}
