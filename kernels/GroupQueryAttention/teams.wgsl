// Attention in float32 arithmetic, with no optional feature. A team of `lanes` threads keeps up to four queries
// and their sums in registers, a few channels in each thread, so every load of the cache serves all four.
// A workgroup has rowTeams teams for different queries, times keyTeams that share the keys and are merged at the end.
// In each turn a team takes teamKeys keys, while the next turn's loads are in flight.
// Where `appends` holds, it also prepares the new keys, so that a decode step needs no dispatch before it.
//
// No load stands in a branch, since a compiler then waits for it where the branch ends.

{{include "tile.wgsl"}}
const teams = rowTeams * keyTeams;
const quads = 2 * pieces;
const pitch = lanes | 1; // odd, to spread teams over the banks
const oneTurn = mostKeys <= keyStep;

// A vec4f has one number for each of a team's rows.
var<workgroup> exchange: array<vec4f, exchangeCount>;
var<workgroup> scores: array<vec4f, teamKeys * teams>;

struct Member { team: u32, lane: u32 }

alias Head = array<Piece, pieces>; // a thread's share of a query or of its sums
alias Heads = array<Head, rows>;
alias Fetched = array<Stored, teamKeys * pieces>;

fn firstRowOf(task: Task, team: u32) -> u32 { return task.firstRow + team % rowTeams * rows; }

// Keys are taken from the last one back, so only the first turn meets new ones.
fn ageOf(task: Task, turn: u32, team: u32, k: u32) -> u32 { return turn * keyStep + task.split * tileKeys + k * keyTeams + team / rowTeams; }

// Past the oldest key, that one repeats.
fn keyOf(task: Task, age: u32) -> u32 { return task.endKey - 1 - min(age, task.endKey - 1 - task.firstKey); }

// Adds up what the lanes of a team have put into a slot of `exchange`.
fn teamSum(slot: u32) -> vec4f {
  var sums = array(exchange[slot * pitch], vec4f());
  @unroll for (var lane = 1u; lane < lanes; lane++) { sums[lane % 2] += exchange[slot * pitch + lane]; }
  return sums[0] + sums[1];
}

{{include "teams_fetch.wgsl" "FETCH=fetchKeys" "LOAD=loadKey"}}
{{include "teams_fetch.wgsl" "FETCH=fetchValues" "LOAD=loadValue"}}
{{include "teams_prepare.wgsl"}}
{{include "teams_finish.wgsl"}}

// Turns the lanes' shares of the products into scores, with a thread for each key of each team.
fn addScores(task: Task, turn: u32, thread: u32) {
  let team = thread % teams;
  let row = firstRowOf(task, team);
  let positions = task.past + vec4(tokenOf(row), tokenOf(row + 1), tokenOf(row + 2), tokenOf(row + 3));
  @unroll for (var first = 0u; first < teamKeys; first += lanes) {
    let k = first + thread / teams;
    if (k < teamKeys) {
      let key = task.endKey - 1 - ageOf(task, turn, team, k);
      scores[k * teams + team] = masked(scoresOf(teamSum(k * teams + team)), vec4(key), positions);
    }
  }
}

@compute @workgroup_size(teams * lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  if (groupIndex(group) >= tasks) { return; }
  let task = taskOf(groupIndex(group));
  let thread = index % (teams * lanes);
  let me = Member(thread / lanes, thread % lanes);
  var keys = fetchKeys(task, me, 0);
  var values = fetchValues(task, me, 0);
  let query = prepare(task, me);
  @fold if (appends) { takeNewTokens(task, me, &keys, &values); }

  var top = vec4(NO_TOP);
  var total = vec4f();
  var sum = Heads();
  let turns = select(turnsOf(task), 1, oneTurn);
  for (var turn = 0u; turn < turns; turn++) {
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
    @fold if (!oneTurn) { keys = fetchKeys(task, me, turn + 1); }
    workgroupBarrier();
    addScores(task, turn, thread);
    workgroupBarrier();

    let before = top;
    @unroll for (var k = 0u; k < teamKeys; k++) { top = max(top, scores[k * teams + me.team]); }
    @fold if (!oneTurn) {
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
    @fold if (!oneTurn) { values = fetchValues(task, me, turn + 1); }
  }
  finishTeams(task, me, sum, top, total);
}
