// Attention in float32 arithmetic, with no optional feature. A team of `lanes` threads keeps up to four queries
// and their sums in registers, a few channels in each thread, so every load of the cache serves all four.
// A workgroup has rowTeams teams for different queries, times keyTeams that share the keys and are merged at the end.
// In each turn a team takes teamKeys keys, while the next turn's loads are in flight.
// Where `appends` holds, it also prepares the new keys, so that a decode step needs no dispatch before it.

{{include "tile.wgsl"}}
const teams = rowTeams * keyTeams;
const quads = 2 * pieces;
const pitch = lanes | 1; // odd, to spread teams over the banks

// A vec4f has one number for each of a team's rows.
var<workgroup> exchange: array<vec4f, exchangeCount>;
var<workgroup> scores: array<vec4f, teamKeys * teams>;
var<workgroup> weights: array<vec2f, teams * 4>;

struct Member { team: u32, lane: u32 }

fn firstRowOf(task: Task, team: u32) -> u32 { return task.firstRow + team % rowTeams * rows; }
fn keyOf(start: u32, team: u32, k: u32) -> u32 { return start + k * keyTeams + team / rowTeams; }

// Adds up what the lanes of a team have put into a slot of `exchange`.
fn teamSum(slot: u32) -> vec4f {
  var sums = array<vec4f, 2>();
  @unroll for (var lane = 0u; lane < lanes; lane++) { sums[lane % 2] += exchange[slot * pitch + lane]; }
  return sums[0] + sums[1];
}

{{include "teams_prepare.wgsl"}}
// A thread's pieces of the keys or the values of one turn.
alias Rows = array<Stored, teamKeys * pieces>;
{{include "teams_fetch.wgsl" "FETCH=fetchKeys" "LOAD=loadKey"}}
{{include "teams_fetch.wgsl" "FETCH=fetchValues" "LOAD=loadValue"}}

// Turns the lanes' shares of the products into scores, with a thread for each key of each team.
fn addScores(task: Task, start: u32, thread: u32) {
  let team = thread % teams;
  let row = firstRowOf(task, team);
  let positions = task.past + vec4(tokenOf(row), tokenOf(row + 1), tokenOf(row + 2), tokenOf(row + 3));
  @unroll for (var first = 0u; first < teamKeys; first += lanes) {
    let k = first + thread / teams;
    if (k < teamKeys) {
      scores[k * teams + team] = masked(scoresOf(teamSum(k * teams + team)), vec4(keyOf(start, team, k)), positions);
    }
  }
}

@compute @workgroup_size(teams * lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (groupIndex(group) >= tasks) { return; }
  let task = taskOf(groupIndex(group));
  let me = Member(thread / lanes, thread % lanes);
  var keys = Rows();
  var values = Rows();
  fetchKeys(task, me, task.firstKey, &keys);
  fetchValues(task, me, task.firstKey, &values);
  let query = prepare(task, me);

  var top = vec4(NO_TOP);
  var total = vec4f();
  var sum: array<array<Piece, pieces>, rows>;
  for (var start = task.firstKey; start < task.endKey; start += keyStep) {
    @fold if (appends) { takeNewTokens(task, me, start, &keys, &values); }
    @unroll for (var k = 0u; k < teamKeys; k++) {
      var products = vec4f();
      @unroll for (var p = 0u; p < pieces; p++) {
        let key = unpack(keys[k * pieces + p]);
        @unroll for (var r = 0u; r < rows; r++) {
          @unroll for (var c = 0u; c < 8; c++) { products[r] = fma(query[r][p][c / 4][c % 4], key[c / 4][c % 4], products[r]); }
        }
      }
      exchange[(k * teams + me.team) * pitch + me.lane] = products;
    }
    fetchKeys(task, me, start + keyStep, &keys);
    workgroupBarrier();
    addScores(task, start, thread);
    workgroupBarrier();

    let before = top;
    @unroll for (var k = 0u; k < teamKeys; k++) { top = max(top, scores[k * teams + me.team]); }
    if (any(top != before)) {
      let kept = exp2(before - top);
      total *= kept;
      @unroll for (var i = 0u; i < rows * pieces; i++) { sum[i / pieces][i % pieces] *= kept[i / pieces]; }
    }
    @unroll for (var k = 0u; k < teamKeys; k++) {
      let weight = exp2(scores[k * teams + me.team] - top);
      total += weight;
      @unroll for (var p = 0u; p < pieces; p++) {
        let value = unpack(values[k * pieces + p]);
        @unroll for (var r = 0u; r < rows; r++) {
          @unroll for (var q = 0u; q < 2; q++) { sum[r][p][q] = fma(vec4(weight[r]), value[q], sum[r][p][q]); }
        }
      }
    }
    fetchValues(task, me, start + keyStep, &values);
  }
{{if eq .keyTeams 1}}
  @unroll for (var r = 0u; r < rows; r++) {
    @unroll for (var q = 0u; q < quads; q++) {
      finish(task, firstRowOf(task, me.team) + r, (q / 2 * lanes + me.lane) * 2 + q % 2, Part(sum[r][q / 2][q % 2], top[r], total[r]));
    }
  }
{{- else}}
  // The sums pass through `exchange`, rowsAtOnce of a team's rows at a time.
  @unroll for (var r = 0u; r < rows; r++) {
    if (r > 0 && r % rowsAtOnce == 0) { workgroupBarrier(); }
    if (me.lane == 0) { weights[me.team * 4 + r] = vec2(top[r], total[r]); }
    @unroll for (var q = 0u; q < quads; q++) {
      exchange[((r % rowsAtOnce * teams + me.team) * 2 + q % 2) * headPieces + q / 2 * lanes + me.lane] = sum[r][q / 2][q % 2];
    }
    if (r % rowsAtOnce == rowsAtOnce - 1 || r == rows - 1) {
      workgroupBarrier();
      mergeTeams(task, r - r % rowsAtOnce, r % rowsAtOnce + 1, thread);
    }
  }
{{- end}}
}

// Merges `count` rows of the teams that share their keys, with a thread for each four channels.
fn mergeTeams(task: Task, firstRow: u32, count: u32, thread: u32) {
  for (var item = thread; item < count * rowTeams * headQuads; item += teams * lanes) {
    let quad = item % headQuads;
    let rowTeam = item / headQuads % rowTeams;
    let r = item / (headQuads * rowTeams) % rowsAtOnce;
    var top = NO_TOP;
    @unroll for (var k = 0u; k < keyTeams; k++) { top = max(top, weights[(k * rowTeams + rowTeam) * 4 + (firstRow + r) % 4].x); }
    var merged = Part(vec4f(), top, 0);
    @unroll for (var k = 0u; k < keyTeams; k++) {
      let team = k * rowTeams + rowTeam;
      let counted = weights[team * 4 + (firstRow + r) % 4];
      let factor = exp2(counted.x - top);
      merged.sum += factor * exchange[((r * teams + team) * 2 + quad % 2) * headPieces + quad / 2];
      merged.total += factor * counted.y;
    }
    finish(task, firstRowOf(task, rowTeam) + firstRow + r, quad, merged);
  }
}
