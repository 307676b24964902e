// `lanes` threads take a row's elements in turns, and the first of them then joins what they found.

{{include "layout.wgsl"}}
{{include "states.wgsl"}}
{{include "bounds.wgsl"}}
var<workgroup> states: array<State, workgroupSize>;
var<workgroup> magnitudes: array<f32, workgroupSize>;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = groupIndex(group) * (workgroupSize / lanes) + thread / lanes;
  var state = {{if .width}}neutral(stateAt(placeOf(min(row, rows - 1), 0), 0)){{else}}ofNothing(){{end}};
  var magnitude = 0.0;
  for (var column = thread % lanes; column < width && row < rows; column += lanes) {
    state = join(state, stateAt(placeOf(row, column), column));
    magnitude += abs(f32(load_x(placeOf(row, column))));
  }
  states[thread] = state;
  magnitudes[thread] = magnitude;
  workgroupBarrier();

  if (thread % lanes != 0 || row >= rows) { return; }
  for (var other = thread + 1; other < thread + lanes; other++) {
    state = join(state, states[other]);
    magnitude += magnitudes[other];
  }
  storeResult(row, state);
  store_bound_y(row, bound(state, magnitude));
}
