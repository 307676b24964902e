// The row that an index points to. It is `size` or more if there is none.
fn rowAt(i: u32, size: u32) -> u32 {
  let index = index_indices(min(i, indices_count - 1)); // a chunk may reach past the output
  return u32(index + select(0, i32(size), index < 0));
}
{{- if ne .op "GatherElements"}}

const NOWHERE = 0xffffffffu;

// The place within dataDims that a tuple of indices points to.
fn placeOf(tuple: u32) -> u32 {
  var place = 0u;
  var inRange = true;
  @unroll for (var axis = 0u; axis < rank; axis++) {
    let row = rowAt(tuple * rank + axis, dataDims[axis]);
    inRange = inRange && row < dataDims[axis];
    place = place * dataDims[axis] + row;
  }
  return select(NOWHERE, place, inRange);
}
{{- end}}
