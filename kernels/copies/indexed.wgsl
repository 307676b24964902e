// The sources of GatherElements and GatherND.

const OUT_OF_RANGE = 1u;

// The row that an index points to. It is `size` or more if there is none.
fn rowAt(i: u32, size: u32) -> u32 {
  let index = index_indices(i);
  return u32(index + select(0, i32(size), index < 0));
}

{{if eq .op "GatherElements" -}}
{{include "walk.wgsl" "OFFSET=offset" "STRIDES=dataStrides"}}
fn usualRun() -> u32 { return 1; }

fn locate(i: u32) -> Source {
  let row = rowAt(i, rows);
  return Source(select(OUT_OF_RANGE, 0, row < rows), offset(i) + select(0, row, row < rows) * inner, 1);
}
{{- else -}}
fn usualRun() -> u32 { return inner; }

fn locate(i: u32) -> Source {
  let tuple = i / inner;
  var place = tuple / indexCount;
  var part = 0u;
  @unroll for (var axis = 0u; axis < rank; axis++) {
    let row = rowAt(tuple * rank + axis, dataDims[axis]);
    if (row >= dataDims[axis]) { part = OUT_OF_RANGE; }
    place = place * dataDims[axis] + select(0, row, row < dataDims[axis]);
  }
  return Source(part, place * inner + i % inner, inner - i % inner);
}
{{- end}}

fn fetch(part: u32, index: u32) -> Item { return select(data[index], Item(), part == OUT_OF_RANGE); }
