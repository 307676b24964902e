// With the channels last, neighbouring threads take neighbouring channels, four each where C allows.
// A thread computes `steps` outputs that lie a dilation apart, so that they share all but
// K - 1 of their inputs. The first workgroups write the state.

{{include "activation.wgsl"}}
{{- if eq .pieceSize 4}}
alias Piece = vec4f;
fn activatePiece(z: Piece) -> Piece { return vec4(activate(z.x), activate(z.y), activate(z.z), activate(z.w)); }
{{- else}}
alias Piece = f32;
fn activatePiece(z: Piece) -> Piece { return activate(z); }
{{- end}}

// Step i of the past state followed by the input. Nothing here branches, so a thread's loads are all in flight together.
fn history(batch: u32, channel: u32, i: u32, mayBePast: bool) -> Piece {
  let now = {{.load}}_inputT((batch * L + max(i, P) - P) * C + channel);
  var past = Piece();
  @fold if (hasState && P > 0) {
    if (mayBePast) { past = {{.load}}_pastStateT((batch * P + min(i, P - 1)) * C + channel); }
  }
  return select(now, past, mayBePast && i < P);
}

// The taps of a thread's channels, which follow each other in memory, regrouped by tap.
fn tapsOf(channel: u32) -> array<Piece, K> {
  var taps: array<Piece, K>;
  @unroll for (var k = 0u; k < K; k++) {
    let loaded = {{.load}}_weightT(channel * K + k * pieceSize);
    if (pieceSize == 1) {
      taps[k] = loaded;
    } else {
      @unroll for (var e = 0u; e < 4; e++) { taps[(4 * k + e) % K][(4 * k + e) / K] = loaded[e]; }
    }
  }
  return taps;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  @fold if (P > 0) {
    if (groupIndex(group) < stateGroups) {
      let i = (groupIndex(group) * workgroupSize + lane) * pieceSize;
      if (i < presentStateT_count) { {{.store}}_presentStateT(i, history(i / (P * C), i % C, L + i / C % P, true)); }
      return;
    }
  }
  const columns = C / pieceSize;
  let thread = (groupIndex(group) - stateGroups) * workgroupSize + lane;
  let channel = thread % columns * pieceSize;
  let run = thread / columns % runs;
  let batch = thread / (columns * runs);
  if (batch >= B) { return; }
  let first = run / dilation * dilation * steps + run % dilation;

  var window: array<Piece, K - 1 + steps>;
  @unroll for (var k = 0u; k < K - 1 + steps; k++) { window[k] = history(batch, channel, first + k * dilation, k < K - 1); }
  let taps = tapsOf(channel);
  let start = {{if .hasBias}}{{.load}}_biasT(channel){{else}}Piece(){{end}};
  @unroll for (var s = 0u; s < steps; s++) {
    var z = start;
    @unroll for (var j = 0u; j < K; j++) { z += taps[j] * window[s + j]; }
    let t = first + s * dilation;
    if (t < L) { {{.store}}_outputT((batch * L + t) * C + channel, activatePiece(z)); }
  }
}
