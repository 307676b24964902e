// Stores the sums of teams.wgsl.
{{if eq .keyTeams 1}}
fn finishTeams(task: Task, me: Member, sum: Heads, top: vec4f, total: vec4f) {
  @unroll for (var r = 0u; r < rows; r++) {
    @unroll for (var q = 0u; q < quads; q++) {
      finish(task, firstRowOf(task, me.team) + r, (q / 2 * lanes + me.lane) * 2 + q % 2, Part(sum[r][q / 2][q % 2], top[r], total[r]));
    }
  }
}
{{else}}
// The teams that share their keys are merged first, through `exchange`, rowsAtOnce of their rows at a time.
var<workgroup> weights: array<vec2f, rowsAtOnce * teams>;

struct Place { row: u32, rowTeam: u32, quad: u32 }

fn sumIndex(row: u32, team: u32, quad: u32) -> u32 { return ((row * teams + team) * 2 + quad % 2) * headPieces + quad / 2; }

fn teamPart(at: Place, keyTeam: u32) -> Part {
  let team = keyTeam * rowTeams + at.rowTeam;
  let counted = weights[at.row * teams + team];
  return Part(exchange[sumIndex(at.row, team, at.quad)], counted.x, counted.y);
}

{{include "combine.wgsl" "COMBINE=combineTeams" "PART=teamPart" "PLACE=Place" "COUNT=keyTeams"}}
fn finishTeams(task: Task, me: Member, sum: Heads, top: vec4f, total: vec4f) {
  @unroll for (var first = 0u; first < rows; first += rowsAtOnce) {
    const count = min(rowsAtOnce, rows - first);
    if (first > 0) { workgroupBarrier(); }
    @unroll for (var r = 0u; r < count; r++) {
      if (me.lane == 0) { weights[r * teams + me.team] = vec2(top[first + r], total[first + r]); }
      @unroll for (var q = 0u; q < quads; q++) {
        exchange[sumIndex(r, me.team, (q / 2 * lanes + me.lane) * 2 + q % 2)] = sum[first + r][q / 2][q % 2];
      }
    }
    workgroupBarrier();
    @unroll for (var firstItem = 0u; firstItem < count * rowTeams * headQuads; firstItem += teams * lanes) {
      let item = firstItem + me.team * lanes + me.lane;
      if (item < count * rowTeams * headQuads) {
        let at = Place(item / (headQuads * rowTeams) % count, item / headQuads % rowTeams, item % headQuads);
        finish(task, firstRowOf(task, at.rowTeam) + first + at.row, at.quad, combineTeams(at));
      }
    }
  }
}
{{end}}
