// A reduction of floats. A State stands for some of a row's elements: `ofNothing` for none and `single` for one.
// `join` unites two in any order, and `finish` gives the result of a whole row.

// WGSL refuses infinity as a constant, but not as a value.
fn minusInfinity() -> f32 {
  let bits = 0xff800000u;
  return bitcast<f32>(bits);
}

fn logOf(sum: f32) -> f32 {
  if (sum == 0) { return minusInfinity(); }
  return log(sum);
}

{{include "neutral.wgsl"}}
{{if .findsIndex -}}
// The bits of the greatest value, and its place in the order that settles ties. ArgMin negates its values.
alias State = vec2u;

fn tieOrder(column: u32) -> u32 { return select(column, width - 1 - column, lastIndex); }

fn single(value: f32, column: u32) -> State {
  return State(bitcast<u32>({{if eq .reduction "ArgMin"}}-{{end}}value), tieOrder(column));
}

fn join(a: State, b: State) -> State {
  let values = bitcast<vec2f>(vec2(a.x, b.x));
  return select(a, b, (values.y > values.x) | ((values.y == values.x) & (b.y < a.y)));
}

fn finish(state: State) -> i32 { return i32(tieOrder(state.y)); }
{{- else if eq .reduction "LogSumExp" -}}
// The greatest value, and the sum of exp(value - greatest).
alias State = vec2f;

fn ofNothing() -> State { return State(-0x1.fffffep127f, 0); }

fn single(value: f32, column: u32) -> State { return State(value, 1); }

fn join(a: State, b: State) -> State {
  let high = select(a, b, b.x > a.x);
  let low = select(b, a, b.x > a.x);
  return State(high.x, high.y + low.y * select(exp(low.x - high.x), 1.0, low.x == high.x));
}

fn finish(state: State) -> f32 { return state.x + logOf(state.y); }
{{- else -}}
alias State = f32;

fn single(value: f32, column: u32) -> State {
  return {{if eq .reduction "L1"}}abs(value){{else if eq .reduction "L2" "SumSquare"}}value * value{{else}}value{{end}};
}

{{if eq .reduction "Max" -}}
fn ofNothing() -> State { return minusInfinity(); }
fn join(a: State, b: State) -> State { return max(a, b); }
{{- else if eq .reduction "Min" -}}
fn ofNothing() -> State { return -minusInfinity(); }
fn join(a: State, b: State) -> State { return min(a, b); }
{{- else if eq .reduction "Prod" -}}
fn ofNothing() -> State { return 1; }
fn join(a: State, b: State) -> State { return a * b; }
{{- else -}}
fn ofNothing() -> State { return 0; }
fn join(a: State, b: State) -> State { return a + b; }
{{- end}}

fn finish(state: State) -> f32 {
{{- if eq .reduction "Mean"}}
  return state / max(width, 1);
{{- else if eq .reduction "L2"}}
  return select(sqrt(state), 0.0, state == 0);
{{- else if eq .reduction "LogSum"}}
  return logOf(state);
{{- else}}
  return state;
{{- end}}
}
{{- end}}

fn storeResult(i: u32, state: State) { store_y(i, finish(state)); }
