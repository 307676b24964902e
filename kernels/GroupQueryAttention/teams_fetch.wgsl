// Rows that no query sees are zero, as are those that this very dispatch writes.
fn FETCH(task: Task, me: Member, start: u32) -> Rows {
  var fetched = Rows();
  @unroll for (var k = 0u; k < teamKeys; k++) {
    let key = keyOf(start, me.team, k);
    if (key < select(task.endKey, task.past, appends)) {
      @unroll for (var p = 0u; p < pieces; p++) { fetched[k * pieces + p] = LOAD(cacheIndex(task.head, key, p * lanes + me.lane)); }
    }
  }
  return fetched;
}
