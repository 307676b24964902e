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
  if (P <= 4 || t < 0) { state = past4(row, min(t, 0)); }
  return select(loaded, state, t + vec4(0, 1, 2, 3) < vec4(0));
}

// The aligned group that lies so many steps before the one at step t, which has flat index i.
fn groupBefore(row: u32, t: i32, i: u32, steps: u32) -> vec4f {
  return withState(row, t - i32(steps), load4_inputT(max(i, steps) - steps));
}

// A row's outputs from step t on, which has flat index i. Their own inputs are already loaded.
// A tap reads across two aligned groups, `low` and `high`; each group is loaded once.
fn convolve4(row: u32, t: i32, i: u32, own: vec4f) -> vec4f {
  var z = vec4(bias(row));
  var low = own;
  var high = own;
  @unroll for (var j = 0; j < K; j++) {
    const reach = P - j * dilation;
    const behind = (reach + 3) / 4 * 4;
    const moved = select((reach + dilation + 3) / 4 * 4 - behind, 8, j == 0);
    if (moved > 0) {
      if (behind == 0) { low = own; } else if (moved == 4) { low = high; } else { low = groupBefore(row, t, i, u32(behind)); }
      if (behind <= 4) { high = own; } else { high = groupBefore(row, t, i, u32(behind - 4)); }
    }
    var steps: vec4f;
    @unroll for (var k = behind - reach; k < behind - reach + 4; k++) { steps[k - (behind - reach)] = select(low, high, k >= 4)[k % 4]; }
    z += load_weightT(row % C * K + u32(j)) * steps;
  }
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
  @fold if (seamGroups > 0) {
    if (groupIndex(group) < seamGroups) {
      writeSeam(groupIndex(group) * workgroupSize + lane);
      return;
    }
  }
  @fold if (P > 0) {
    if (groupIndex(group) < seamGroups + stateGroups) {
      let i = (groupIndex(group) - seamGroups) * workgroupSize + lane;
      if (i < presentStateT_count) { store_presentStateT(i, history(i / P, L - P + i32(i % P))); }
      return;
    }
  }
  let first = ((groupIndex(group) - seamGroups - stateGroups) * workgroupSize * quads + lane) * 4;
  var own: array<vec4f, quads>;
  @unroll for (var q = 0u; q < quads; q++) { own[q] = load4_inputT(first + q * workgroupSize * 4); }
  @unroll for (var q = 0u; q < quads; q++) {
    let i = first + q * workgroupSize * 4;
    if (i < outputT_count && (L % 4 == 0 || i % L + 4 <= L)) { store4_outputT(i, activate4(convolve4(i / L, i32(i % L), i, own[q]))); }
  }
}
