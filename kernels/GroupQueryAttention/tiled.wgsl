// For prompts, with no optional feature: attention/two_products.wgsl on the cache, and on the queries that append.wgsl has prepared.

{{include "tile.wgsl"}}
fn queryPiece(task: Task, row: u32, piece: u32) -> Stored {
  let i = (task.head * stagedRows + row) * headPieces + piece;
  return {{if .float16}}queries[i]{{else}}Stored(queries[2 * i], queries[2 * i + 1]){{end}};
}
fn keyPiece(task: Task, position: u32, piece: u32) -> Stored { return loadKey(cacheIndex(task.head, position, piece)); }
fn valuePiece(task: Task, position: u32, piece: u32) -> Stored { return loadValue(cacheIndex(task.head, position, piece)); }
fn weightOf(belowTop: vec4f) -> vec4f { return exp2(belowTop); }

{{include "attention/two_products.wgsl"}}
