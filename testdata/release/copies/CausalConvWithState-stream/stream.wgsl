// For a short filter over many steps, where the time is all memory traffic.
// Input and output share a layout, so a thread takes aligned groups of four
// elements whatever L is. The steps before a group were just loaded by a
// neighbour and come from the cache. The first workgroups write the groups
// that two rows share, which would hold up their neighbours, and the state.

{{include "row.wgsl"}}
// Puts the state in place of those of four steps from t on that lie before the row.
fn withState(row: u32, t: i32, loaded: vec4f) -> vec4f {
  var state = vec4f();
  // The loads of a short state cost less than waiting for them in a branch.
  if (back == 1 || t < 0) { state = past4(row, min(t, 0)); }
  return select(loaded, state, t + vec4(0, 1, 2, 3) < vec4(0));
}

// A row's outputs from step t on, which has flat index i. Their own inputs are already loaded.
fn convolve4(row: u32, t: i32, i: u32, x{{.back}}: vec4f) -> vec4f {
  {{- range .back}}{{$before := mul 4 (sub $.back .)}}
  let x{{.}} = withState(row, t - {{$before}}, load4_inputT(max(i, {{$before}}) - {{$before}}));
  {{- end}}
  var z = vec4(bias(row));
  {{- range .K}}{{$first := add . $.lead}}
  z += load_weightT(row % C * K + {{.}}) * vec4({{range 4}}x{{div (add $first .) 4}}[{{mod (add $first .) 4}}], {{end}});
  {{- end}}
  return z;
}

// Writes the group that holds the end of this row and the start of the next, if there is one.
fn writeSeam(row: u32) {
  let left = (row + 1) * L % 4;
  if (row >= B * C || left == 0) { return; }
  let i = (row + 1) * L - left;
  let own = load4_inputT(i);
  let end = convolve4(row, i32(L - left), i, own);
  let next = convolve4(row + 1, -i32(left), i, withState(row + 1, -i32(left), own));
  store4_outputT(i, activate4(select(next, end, vec4u(0, 1, 2, 3) < vec4(left))));
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  {{- if .seamGroups}}
  if (groupIndex(group) < seamGroups) {
    writeSeam(groupIndex(group) * workgroupSize + lane);
    return;
  }
  {{- end}}
  {{- if .P}}
  if (groupIndex(group) < seamGroups + stateGroups) {
    let i = (groupIndex(group) - seamGroups) * workgroupSize + lane;
    if (i < presentStateT_count) { store_presentStateT(i, history(i / P, L - P + i32(i % P))); }
    return;
  }
  {{- end}}
  let first = ((groupIndex(group) - seamGroups - stateGroups) * workgroupSize * quads + lane) * 4;
  {{- range .quads}}
  let i{{.}} = first + {{.}} * workgroupSize * 4;
  let own{{.}} = load4_inputT(i{{.}});
  {{- end}}
  {{- range .quads}}
  if (i{{.}} < outputT_count && (L % 4 == 0 || i{{.}} % L + 4 <= L)) {
    store4_outputT(i{{.}}, activate4(convolve4(i{{.}} / L, i32(i{{.}} % L), i{{.}}, own{{.}})));
  }
  {{- end}}
}
