// The sources of Pad and Trilu, which copy some elements and fill in the others.

const FILLED = 1u;

{{if eq .op "Trilu" -}}
fn usualRun() -> u32 { return width / 2; }

// A row has two runs, of which one is kept.
fn locate(i: u32) -> Source {
  const upper = {{.attrs.upper}} == 1;
  let column = i % width;
  let second = u32(clamp(i32(i / width % rows) + diagonal + i32(!upper), 0, width));
  let inSecond = column >= second;
  return Source(select(FILLED, 0, inSecond == upper), i, select(second, width, inSecond) - column);
}
{{- else -}}
fn usualRun() -> u32 { return max(min(dims[rank - 1], dataDims[rank - 1]), 1) * inner; }

// Brings a position into an axis of the data.
fn inward(at: i32, size: i32) -> i32 {
{{- if eq .attrs.mode "wrap"}}
  return select(at % size, size - 1 - (abs(at) - 1) % size, at < 0);
{{- else if eq .attrs.mode "reflect"}}
  let period = max(2 * size - 2, 1);
  return min(abs(at) % period, period - abs(at) % period);
{{- else}}
  return max(min(at, size - 1), 0);
{{- end}}
}

fn locate(i: u32) -> Source {
  var source = Source(0, first + i % inner, inner - i % inner);
  var rest = i / inner;
  @unroll for (var back = 1; back <= rank; back++) {
    const axis = rank - back;
    let at = i32(rest % dims[axis]) - before[axis];
    let inside = at >= 0 && at < dataDims[axis];
    if (back == 1) { source.left += select(0, u32(dataDims[axis] - 1 - at) * inner, inside); }
    if ({{eq .attrs.mode "constant"}} && !inside) { source.part = FILLED; }
    source.index += u32(inward(at, dataDims[axis])) * dataStrides[axis];
    rest /= dims[axis];
  }
  return source;
}
{{- end}}

// An item that holds nothing but the filler.
fn filling(index: u32) -> Item {
{{- if or (eq .op "Trilu") (not .hasFiller)}}
  return Item();
{{- else if lt .elementBytes 8}}
  const ones = 0xffffffffu >> (32 - 8 * elementBytes);
  return Item((filler[0] & ones) * (0xffffffffu / ones));
{{- else if eq .view "u32"}}
  return filler[index % 2];
{{- else}}
  return Item(filler[0], filler[1], filler[0], filler[1]);
{{- end}}
}

fn fetch(part: u32, index: u32) -> Item { return select(data[index], filling(index), part == FILLED); }
