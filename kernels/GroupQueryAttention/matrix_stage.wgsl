// A thread's share of a tile of keys or values on its way to workgroup memory. Past the end, the last row repeats.
fn FETCH(task: Task, start: u32, firstPiece: u32, thread: u32) -> array<vec4u, (tileKeys * PIECES + threads - 1) / threads> {
  var fetched: array<vec4u, (tileKeys * PIECES + threads - 1) / threads>;
  @unroll for (var i = 0u; i * threads < tileKeys * PIECES; i++) {
    let item = i * threads + thread;
    fetched[i] = LOAD(cacheIndex(task.head, min(start + item / PIECES, task.endKey - 1), firstPiece + item % PIECES));
  }
  return fetched;
}

fn STAGE(fetched: array<vec4u, (tileKeys * PIECES + threads - 1) / threads>, thread: u32) {
  @unroll for (var i = 0u; i * threads < tileKeys * PIECES; i++) {
    let item = i * threads + thread;
    if (item < tileKeys * PIECES) { TILE[item / PIECES * (PIECES + 1) + item % PIECES] = fetched[i]; }
  }
}
