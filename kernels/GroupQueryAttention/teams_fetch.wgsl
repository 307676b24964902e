// Past the end, the last row repeats. Rows that this very dispatch writes are not read.
fn FETCH(task: Task, me: Member, start: u32, fetched: ptr<function, Rows>) {
  let end = select(task.endKey, task.past, appends);
  if (start >= end) { return; }
  @unroll for (var k = 0u; k < teamKeys; k++) {
    let key = min(keyOf(start, me.team, k), end - 1);
    @unroll for (var p = 0u; p < pieces; p++) { (*fetched)[k * pieces + p] = LOAD(cacheIndex(task.head, key, p * lanes + me.lane)); }
  }
}
