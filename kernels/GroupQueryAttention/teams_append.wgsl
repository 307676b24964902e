// Workgroups cannot wait for each other, so each prepares the few new keys for itself, a team for each token.
// Only one of those that share a head writes them into the cache, and none reads them from there.

{{include "new_keys.wgsl"}}
var<workgroup> newKeys: array<Stored, S * headPieces>;
var<workgroup> newValues: array<Stored, S * headPieces>;

struct NewToken { key: array<Piece, pieces>, value: array<Piece, pieces> }

// Leaves the key's squares in `exchange`, after those of the queries.
fn readNewToken(task: Task, me: Member) -> NewToken {
  var token = NewToken();
  if (me.team < S) {
    var squares = 0.0;
    @unroll for (var p = 0u; p < pieces; p++) {
      let key = keyPiece(task.head, me.team, p * lanes + me.lane, task.past);
      token.key[p] = key.values;
      token.value[p] = valuePiece(task.head, me.team, p * lanes + me.lane);
      squares += key.squares;
    }
    if (normed) { exchange[(teams + me.team) * pitch + me.lane] = vec4(squares); }
  }
  return token;
}

fn appendNewToken(task: Task, me: Member, token: NewToken) {
  if (me.team >= S) { return; }
  let factor = inverseRms(teamSum(teams + me.team).x);
  @unroll for (var p = 0u; p < pieces; p++) {
    let piece = p * lanes + me.lane;
    let key = pack(token.key[p] * factor);
    let value = pack(token.value[p]);
    newKeys[me.team * headPieces + piece] = key;
    newValues[me.team * headPieces + piece] = value;
    if (task.split == splits - 1 && task.firstRow == 0) { storeInCache(cacheIndex(task.head, task.past + me.team, piece), key, value); }
  }
}

fn takeNewTokens(task: Task, me: Member, start: u32, keys: ptr<function, Rows>, values: ptr<function, Rows>) {
  @unroll for (var k = 0u; k < teamKeys; k++) {
    let token = keyOf(start, me.team, k) - task.past;
    if (token < S) {
      @unroll for (var p = 0u; p < pieces; p++) {
        (*keys)[k * pieces + p] = newKeys[token * headPieces + p * lanes + me.lane];
        (*values)[k * pieces + p] = newValues[token * headPieces + p * lanes + me.lane];
      }
    }
  }
}
