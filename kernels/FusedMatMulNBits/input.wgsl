// The rows of xT, and their norm. A workgroup normalises a whole row, which its threads hold in registers.

{{include "product/activations.wgsl" "firstA=0u" "load4_aT=load4_xT" "aT=xT" "aT_count=xT_count"}}
{{- if .transformsRow}}
const sumRuns = min(workgroupSize, 16);
var<workgroup> squares: array<f32, workgroupSize>;
var<workgroup> runSquares: array<f32, sumRuns>;

// Where a thread's part i of the row begins, and whether the row is that long. Past its end the values are zero.
fn placeOf(lane: u32, i: u32) -> u32 { return min(4 * (lane + i * workgroupSize), K - 4); }
fn inRow(lane: u32, i: u32) -> bool { return 4 * (i + 1) * workgroupSize <= K || 4 * (lane + i * workgroupSize) < K; }

fn normalise(row: RowParts, gamma: RowParts, epsilon: f32, lane: u32) -> RowParts {
  var own = vec4f();
  var normed = RowParts();
  @unroll for (var i = 0u; i < loadsA; i++) {
    own += row[i] * row[i];
    normed[i] = row[i] * gamma[i];
  }
  squares[lane] = own.x + own.y + own.z + own.w;
  workgroupBarrier();
  if (lane < sumRuns) {
    var part = 0f;
    @unroll for (var first = 0u; first < workgroupSize; first += sumRuns) {
      if (first + sumRuns <= workgroupSize || first + lane < workgroupSize) { part += squares[first + lane]; }
    }
    runSquares[lane] = part;
  }
  workgroupBarrier();
  var total = 0f;
  @unroll for (var i = 0u; i < sumRuns; i++) { total += runSquares[i]; }
  let inverseRMS = inverseSqrt(total / K + epsilon);
  @unroll for (var i = 0u; i < loadsA; i++) { normed[i] *= inverseRMS; }
  return normed;
}

// Of the workgroups that transform row m, only one stores what other calls read.
fn transformRow(x: RowParts, m: u32, lane: u32, stores: bool) -> RowParts {
  var gamma = RowParts();
  var branchGamma = RowParts();
  var skip = RowParts();
  @unroll for (var i = 0u; i < loadsA; i++) {
    let k = placeOf(lane, i);
    gamma[i] = load4_gammaT(k);
    if (hasBranchNorm) { branchGamma[i] = load4_branchGammaT(k); }
    if (hasSkip) { skip[i] = load4_skipT(m * K % skipT_count + k); }
    if (hasSkipBias) { skip[i] += load4_skipBiasT(k); }
  }
  var row = x;
  @fold if (hasBranchNorm) { row = normalise(row, branchGamma, branchEpsilon, lane); }
  @unroll for (var i = 0u; i < loadsA; i++) {
    if (hasSkip) { row[i] += select(vec4f(), skip[i], inRow(lane, i)); }
  }
  let normed = normalise(row, gamma, epsilon, lane);
  @unroll for (var i = 0u; i < loadsA; i++) {
    if (stores && inRow(lane, i)) {
      if (hasResidual) { store4_residualT(m * K + placeOf(lane, i), row[i]); }
      if (hasNormed) { store4_normedT(m * K + placeOf(lane, i), normed[i]); }
    }
  }
  return normed;
}
{{- end}}
