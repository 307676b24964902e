// Normalises and rotates the new keys, and writes them and the new values into the cache: a thread for each piece.
// For the matrix units it also prepares the queries, as whole tiles of rows.

{{include "lengths.wgsl"}}
{{include "cache.wgsl"}}
{{include "new_keys.wgsl"}}
{{- if .stagedRows}}
{{include "new_queries.wgsl"}}
{{- end}}
const threads = appendHeads * headPieces;
var<workgroup> squares: array<f32, threads>;

fn normalised(piece: NewPiece, thread: u32) -> Piece {
  if (!normed) { return piece.values; }
  squares[thread] = piece.squares;
  workgroupBarrier();
  var sum = 0.0;
  @unroll for (var i = 0u; i < headPieces; i++) { sum += squares[thread / headPieces * headPieces + i]; }
  return piece.values * inverseRms(sum);
}

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let piece = thread % headPieces;
  let item = groupIndex(group) * appendHeads + thread / headPieces;
  if (groupIndex(group) < keyGroups) {
    let head = min(item / S, B * G - 1);
    let past = pastTokens(head / G);
    let value = valuePiece(head, item % S, piece);
    let key = normalised(keyPiece(head, item % S, piece, past), thread);
    if (item < B * G * S) { storeInCache(cacheIndex(head, past + item % S, piece), pack(key), pack(value)); }
{{- if .stagedRows}}
  } else {
    let row = item - keyGroups * appendHeads;
    let head = min(row / stagedRows, B * G - 1);
    let query = normalised(queryPiece(head, row % stagedRows, piece, pastTokens(head / G)), thread);
    if (row < B * G * stagedRows) { queries[row * headPieces + piece] = pack(query); }
{{- end}}
  }
}
