// The sources of GatherElements and GatherND.

const OUT_OF_RANGE = 1u;

{{include "tuples.wgsl"}}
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
  let place = placeOf(tuple);
  let start = (tuple / indexCount * places + select(place, 0, place == NOWHERE)) * inner;
  return Source(select(0, OUT_OF_RANGE, place == NOWHERE), start + i % inner, inner - i % inner);
}
{{- end}}

fn fetch(part: u32, index: u32) -> Item { return select(data[index], Item(), part == OUT_OF_RANGE); }
