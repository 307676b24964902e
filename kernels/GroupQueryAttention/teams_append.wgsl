// With few rows, each of the first teams prepares a query for all the others, and each of the last a new key.
// Workgroups cannot wait for each other, so all that see a new key prepare it for themselves.
// Only one writes it into the cache, and none reads it from there.

{{include "new_keys.wgsl"}}
var<workgroup> newQueries: array<Piece, tileRows * headPieces>;
var<workgroup> newKeys: array<Stored, S * headPieces>;
var<workgroup> newValues: array<Stored, S * headPieces>;

fn prepare(task: Task, me: Member) -> Heads {
  let token = teams - 1 - me.team;
  var head = Head();
  var value = Head();
  if (me.team < tileRows) {
    head = readQuery(task, me, task.firstRow + me.team);
  } else if (token < S) {
    var squares = 0.0;
    @unroll for (var p = 0u; p < pieces; p++) {
      let key = keyPiece(task.head, token, p * lanes + me.lane, task.past);
      head[p] = key.values;
      value[p] = valuePiece(task.head, token, p * lanes + me.lane);
      squares += key.squares;
    }
    if (normed) { exchange[me.team * pitch + me.lane] = vec4(squares); }
  }
  head = normalised(head, me);
  @unroll for (var p = 0u; p < pieces; p++) {
    let piece = p * lanes + me.lane;
    if (me.team < tileRows) {
      newQueries[me.team * headPieces + piece] = head[p];
    } else if (token < S) {
      newKeys[token * headPieces + piece] = pack(head[p]);
      newValues[token * headPieces + piece] = pack(value[p]);
      if (task.split == 0 && task.firstRow == 0) { storeInCache(cacheIndex(task.head, task.past + token, piece), pack(head[p]), pack(value[p])); }
    }
  }
  workgroupBarrier();

  var queries = Heads();
  @unroll for (var r = 0u; r < rows; r++) {
    @unroll for (var p = 0u; p < pieces; p++) { queries[r][p] = newQueries[(me.team % rowTeams * rows + r) * headPieces + p * lanes + me.lane % lanes]; }
  }
  return queries;
}

// Puts the new keys and values in place of what the first turn fetched for them.
fn takeNewTokens(task: Task, me: Member, keys: ptr<function, Fetched>, values: ptr<function, Fetched>) {
  @unroll for (var k = 0u; k < teamKeys; k++) {
    let token = keyOf(task, ageOf(task, 0, me.team, k)) - task.past;
    @unroll for (var p = 0u; p < pieces; p++) {
      let at = token % S * headPieces + p * lanes + me.lane % lanes;
      (*keys)[k * pieces + p] = choose((*keys)[k * pieces + p], newKeys[at], token < S);
      (*values)[k * pieces + p] = choose((*values)[k * pieces + p], newValues[at], token < S);
    }
  }
}
