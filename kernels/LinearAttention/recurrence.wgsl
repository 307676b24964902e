// A thread takes one column of a state through all tokens. It is the twin of reference.go.
// The including shader defines what it stores afterToken and afterAll: one dispatch could not bind both outputs and their bounds.
// The loops along a key take 16 rows a turn, since lavapipe ends loops after 65,535 turns.

{{include "bound.wgsl"}}
{{include "linear_attention/tokens.wgsl"}}
var<private> rows: array<f32, D>;
var<private> noise: f32;
var<private> drift: f32;

fn update(token: u32, head: u32, column: u32) {
  var recalled = vec2f(); // and its terms' magnitudes
  var squares = vec3f(); // of the key, the state and the errors of exp
  var most = 0.0;
  for (var first = 0u; first < D; first += 16) {
    @unroll for (var i = 0u; i < min(16, D); i++) {
      let row = first + i;
      if (row < D) {
        let decay = decayOf(token, head, row);
        let factor = select(1, exp(decay), gated);
        rows[row] *= factor;
        let k = load_key(keyStart(token, head) + row);
        let sizes = vec3(k, rows[row], select(0, 8 + 4 * min(abs(decay), 100), gated) * rows[row]);
        squares += sizes * sizes;
        most = max(most, factor);
        if (delta) { recalled += vec2(k * rows[row], abs(k * rows[row])); }
      }
    }
  }
  let beta = betaOf(token, head);
  let given = valueOf(token, head, column);
  for (var first = 0u; first < D; first += 16) {
    @unroll for (var i = 0u; i < min(16, D); i++) {
      if (first + i < D) { rows[first + i] += load_key(keyStart(token, head) + first + i) * (beta * (given - recalled.x)); }
    }
  }
  let lengths = sqrt(squares);
  let growth = select(1, max(1, abs(1 - beta * squares.x)), delta);
  let added = 8 * SINGLE_ROUNDING * lengths.y + sumBound(abs(beta) * lengths.x * (abs(given) + recalled.y), D);
  noise = length(vec2(growth * most * noise, added) / SINGLE_ROUNDING) * SINGLE_ROUNDING;
  drift = growth * (drift * most + SINGLE_ROUNDING * lengths.z);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  let state = thread / Dv;
  let column = thread % Dv;
  if (state >= B * G) { return; }
  for (var row = 0u; row < D; row++) { rows[row] = pastOf(state, row, column); }
  for (var token = state / G * T; token < (state / G + 1) * T; token++) {
    update(token, state % G, column);
    afterToken(token, state % G, column);
  }
  afterAll(state, column);
}
