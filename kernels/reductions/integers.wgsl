// A reduction of integers, with `ofNothing`, `join` and `storeResult` as in floats.wgsl.
// Every type is widened to 64 bits: a low word and a high one.

fn loadWide(i: u32) -> vec2u {
{{- if eq .dtypes.x "int64"}}
  return x[i];
{{- else}}
  let value = i32(load_x(i));
  return vec2u(vec2(value, value >> 31));
{{- end}}
}

fn storeWide(i: u32, value: vec2u) { {{if eq .dtypes.y "int64"}}y[i] = value{{else}}store_y(i, y_type(value.x)){{end}}; }

{{include "neutral.wgsl"}}
{{if eq .reduction "Sum" "Prod" -}}
alias State = vec2u;

fn stateAt(place: u32, column: u32) -> State { return loadWide(place); }

fn storeResult(i: u32, state: State) { storeWide(i, state); }

fn plus(a: State, b: State) -> State { return a + b + State(0, u32(a.x + b.x < a.x)); }

{{if eq .reduction "Sum" -}}
fn ofNothing() -> State { return State(); }

fn join(a: State, b: State) -> State { return plus(a, b); }
{{- else -}}
fn ofNothing() -> State { return State(1, 0); }

// The low words are multiplied in halves, so that nothing is lost of their product.
fn join(a: State, b: State) -> State {
  let parts = vec2(a.x & 0xffff, a.x >> 16).xxyy * vec2(b.x & 0xffff, b.x >> 16).xyxy;
  let middle = plus(State(parts.y << 16, parts.y >> 16), State(parts.z << 16, parts.z >> 16));
  return plus(State(parts.x, parts.w + a.x * b.y + a.y * b.x), middle);
}
{{- end}}
{{- else -}}
// The greatest value, and its place in the order that settles ties. Min and ArgMin invert their values' bits.
alias State = vec3u;
const inverted = vec2({{if eq .reduction "Min" "ArgMin"}}0xffffffffu{{else}}0u{{end}});

// The type's least value, as it is after any inversion.
fn ofNothing() -> State {
{{- if eq .dtypes.x "int64"}}
  return State(0, 0x80000000, 0xffffffff);
{{- else}}
  const range = {{if eq .dtypes.x "int32"}}vec2i(-0x80000000, 0x7fffffff)
    {{- else if eq .dtypes.x "int8"}}vec2i(-128, 127)
    {{- else if eq .dtypes.x "uint8"}}vec2i(0, 255)
    {{- else}}vec2i(0, 1)
    {{- end}};
  const least = select(~range.y, range.x, inverted.x == 0);
  return State(vec2u(vec2(least, least >> 31)), 0xffffffff);
{{- end}}
}

fn tieOrder(column: u32) -> u32 { return select(column, u32(width) - column, lastIndex); }

fn stateAt(place: u32, column: u32) -> State { return State(loadWide(place) ^ inverted, tieOrder(column)); }

fn join(a: State, b: State) -> State {
  let greater = select(i32(b.y) > i32(a.y), b.x > a.x, a.y == b.y);
  return select(a, b, greater || (all(a.xy == b.xy) && b.z < a.z));
}

fn storeResult(i: u32, state: State) { storeWide(i, select(state.xy ^ inverted, vec2(tieOrder(state.z), 0), findsIndex)); }
{{- end}}
