// CumSum. Each of a row's `lanes` threads adds up a run of neighbours. It then starts from
// the runs before its own, and goes through its run again to write it.

{{include "layout.wgsl"}}
{{include "states.wgsl"}}
{{include "bound.wgsl"}}
// A sum, and that of its terms' magnitudes.
struct Total { state: State, magnitude: f32 }

var<workgroup> runs: array<Total, workgroupSize>;

fn placeAt(row: u32, step: u32) -> u32 { return placeOf(row, select(step, width - 1 - step, reverse)); }

fn termAt(place: u32) -> Total { return Total(stateAt(place, 0), abs(f32(load_x(place)))); }

fn both(a: Total, b: Total) -> Total { return Total(join(a.state, b.state), a.magnitude + b.magnitude); }

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  const run = (width + lanes - 1) / lanes;
  let row = groupIndex(group) * (workgroupSize / lanes) + thread / lanes;
  let first = thread % lanes * run;
  let end = select(0, min(first + run, width), row < rows);
  var own = Total();
  for (var step = first; step < end; step++) { own = both(own, termAt(placeAt(row, step))); }
  runs[thread] = own;
  workgroupBarrier();

  var total = Total();
  for (var other = thread - thread % lanes; other < thread; other++) { total = both(total, runs[other]); }
  for (var step = first; step < end; step++) {
    let place = placeAt(row, step);
    let before = total;
    total = both(total, termAt(place));
    let result = {{if .exclusive}}before{{else}}total{{end}};
    storeResult(place, result.state);
    store_bound_y(place, sumBound(result.magnitude, f32(step + 1)));
  }
}
