// All that differs among the copies. locate says where an output element comes from, and
// fetch loads an item of that input: a word, or 16 bytes, as the step binds it.
// usualRun is how many elements tend to follow each other in both.

struct Source {
  part: u32,  // which input
  index: u32, // the element there
  left: u32,  // how many elements, from this one on, follow each other there as they do in the output
}

{{if eq .op "Gather" -}}
const OUT_OF_RANGE = 1u;

fn usualRun() -> u32 { return inner; }

fn locate(i: u32) -> Source {
  let index = index_indices(i / inner % indexCount);
  let row = u32(index + select(0, i32(rows), index < 0));
  let start = (i / (inner * indexCount) * rows + select(0, row, row < rows)) * inner;
  return Source(select(OUT_OF_RANGE, 0, row < rows), start + i % inner, inner - i % inner);
}

fn fetch(part: u32, index: u32) -> Item { return select(data[index], Item(), part == OUT_OF_RANGE); }
{{- else if eq .op "GatherElements" "GatherND" -}}
{{include "indexed.wgsl"}}
{{- else if eq .op "ScatterND" -}}
const UPDATED = 1u;

fn usualRun() -> u32 { return inner; }

fn locate(i: u32) -> Source {
  let mark = marks[min(i / inner, places - 1)];
  return Source(min(mark, UPDATED), select(i, (mark - 1) * inner + i % inner, mark > 0), inner - i % inner);
}

fn fetch(part: u32, index: u32) -> Item {
  if (part == UPDATED) { return updates[index]; }
  return data[index];
}
{{- else if eq .op "Pad" "Trilu" -}}
{{include "filled.wgsl"}}
{{- else if eq .op "Concat" -}}
fn usualRun() -> u32 { return width / parts; }

fn locate(i: u32) -> Source {
  let column = i % width;
  var part = 0u;
  var start = 0u;
  var end = u32(columns[1]);
  @unroll for (var p = 1u; p < parts; p++) {
    if (column >= columns[p]) {
      part = p;
      start = columns[p];
      end = columns[p + 1];
    }
  }
  return Source(part, i / width * (end - start) + column - start, end - column);
}

// An input of another batch reads as zeros.
fn fetch(part: u32, index: u32) -> Item {
  {{- range .batch}}
  if (part == {{.}}) { return input{{.}}[index]; }
  {{- end}}
  return Item();
}
{{- else if eq .op "Split" -}}
// The columns of the output that this thread writes.
var<private> ownStart: u32;
var<private> ownWidth: u32;

fn usualRun() -> u32 { return ownWidth; }

fn locate(i: u32) -> Source { return Source(0, i / ownWidth * width + ownStart + i % ownWidth, ownWidth - i % ownWidth); }

fn fetch(part: u32, index: u32) -> Item { return data[index]; }
{{- else -}}
{{include "walk.wgsl" "OFFSET=offset" "STRIDES=dataStrides"}}
fn usualRun() -> u32 { return run; }

fn locate(i: u32) -> Source { return Source(0, first + offset(i), run - i % run); }

fn fetch(part: u32, index: u32) -> Item { return data[index]; }
{{- end}}
