// A workgroup keeps some columns of a state in registers through all tokens, with `lanes` threads for each column.
// Tokens are staged in runs, and the next run is fetched meanwhile. Only the delta rule makes a token wait for
// a sum across lanes, at one barrier; the lanes' shares of the outputs are added up once for each run.
// With `normalises`, keys and queries are given a length of 1, and queryScale() then multiplies the queries.

{{include "linear_attention/tokens.wgsl"}}
const threads = columns * lanes;
const headQuads = D / 4;
const laneQuads = headQuads / lanes;
// A token has its key, its queries and, if they differ along the key, its decays.
const tokenQuads = vectors * headQuads;
const quadLoads = (run * tokenQuads + threads - 1) / threads;
const valueLoads = (run + lanes - 1) / lanes;

var<workgroup> quads: array<vec4f, run * tokenQuads>;
var<workgroup> values: array<f32, run * columns>;
var<workgroup> gates: array<vec2f, run>; // the factor of decay, and beta
var<workgroup> factors: array<f32, run * vectors>;
var<workgroup> recalled: array<f32, 2 * threads>; // tokens take turns, so that one barrier is enough
var<workgroup> shares: array<f32, run * readers * threads>;

struct Fetched { quads: array<vec4f, quadLoads>, values: array<f32, valueLoads>, gates: vec2f }

fn quadOf(token: u32, head: u32, vector: u32, row: u32) -> vec4f {
  if (vector == 0) { return load4_key(keyStart(token, head) + row); }
  if (vectors == 1 + readers || vector <= readers) { return load4_query(queryStart(token, head, vector - 1) + row); }
  return exp(vec4(decayOf(token, head, row), decayOf(token, head, row + 1), decayOf(token, head, row + 2), decayOf(token, head, row + 3)));
}

// Past the end the last token repeats, and is not used.
fn tokenAt(state: u32, position: u32) -> u32 { return state / G * T + min(position, T - 1); }

fn fetch(state: u32, column: u32, first: u32, thread: u32) -> Fetched {
  let head = state % G;
  var fetched: Fetched;
  @unroll for (var n = 0u; n < quadLoads; n++) {
    let i = n * threads + thread;
    fetched.quads[n] = quadOf(tokenAt(state, first + i / tokenQuads), head, i % tokenQuads / headQuads, i % headQuads * 4);
  }
  @unroll for (var n = 0u; n < valueLoads; n++) {
    fetched.values[n] = valueOf(tokenAt(state, first + n * lanes + thread / columns), head, column);
  }
  let token = tokenAt(state, first + thread % run);
  fetched.gates = vec2(decayOf(token, head, 0), betaOf(token, head));
  return fetched;
}

fn stage(fetched: Fetched, thread: u32) {
  @unroll for (var n = 0u; n < quadLoads; n++) {
    if (n * threads + thread < run * tokenQuads) { quads[n * threads + thread] = fetched.quads[n]; }
  }
  @unroll for (var n = 0u; n < valueLoads; n++) {
    if (n * threads + thread < run * columns) { values[n * threads + thread] = fetched.values[n]; }
  }
  if (thread < run) { gates[thread] = vec2(exp(fetched.gates.x), fetched.gates.y); }
}

// A thread for each staged key or query. They start at different places, and so in different banks.
fn normalise(thread: u32) {
  for (var vector = thread; vector < run * vectors; vector += threads) {
    var squares = vec4f();
    @unroll for (var i = 0u; i < headQuads; i++) {
      let quad = quads[vector * headQuads + (i + vector) % headQuads];
      squares = fma(quad, quad, squares);
    }
    let total = dot(squares, vec4(1));
    factors[vector] = select(inverseSqrt(total), 0, total == 0);
  }
}

fn factorOf(t: u32, vector: u32) -> f32 { return {{if .normalises}}factors[t * vectors + vector]{{else}}1{{end}}; }

var<private> rows: array<vec4f, laneQuads>;

fn advance(t: u32, thread: u32) {
  let own = t * tokenQuads + thread / columns;
  var keys: array<vec4f, laneQuads>;
  var products = vec4f();
  @unroll for (var q = 0u; q < laneQuads; q++) {
    keys[q] = quads[own + q * lanes];
    if (ownDecays > 1) { rows[q] *= quads[own + (vectors - 1) * headQuads + q * lanes]; }
    if (gated && ownDecays == 1) { rows[q] *= gates[t].x; }
    products = fma(keys[q], rows[q], products);
  }
  var change = values[t * columns + thread % columns];
  @fold if (delta) {
    recalled[t % 2 * threads + thread] = dot(products, vec4(1));
    workgroupBarrier();
    var sum = vec2f();
    @unroll for (var lane = 0u; lane < lanes; lane++) { sum[lane % 2] += recalled[t % 2 * threads + lane * columns + thread % columns]; }
    change = gates[t].y * (change - (sum.x + sum.y) * factorOf(t, 0));
  }
  change *= factorOf(t, 0);
  @unroll for (var q = 0u; q < laneQuads; q++) { rows[q] = fma(keys[q], vec4(change), rows[q]); }
  @unroll for (var reader = 0u; reader < readers; reader++) {
    var share = vec4f();
    @unroll for (var q = 0u; q < laneQuads; q++) { share = fma(quads[own + (1 + reader) * headQuads + q * lanes], rows[q], share); }
    shares[(t * readers + reader) * threads + thread] = dot(share, vec4(1)) * factorOf(t, 1 + reader);
  }
}

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let state = groupIndex(group) / strips;
  if (state >= B * G) { return; }
  let wanted = groupIndex(group) % strips * columns + thread % columns;
  let column = min(wanted, Dv - 1);
  let lane = thread / columns;

  let outputScale = f32(scale){{if .normalises}} * queryScale(){{end}};
  var fetched = fetch(state, column, 0, thread);
  @unroll for (var i = 0u; i < 4 * laneQuads; i++) { rows[i / 4][i % 4] = pastOf(state, (i / 4 * lanes + lane) * 4 + i % 4, column); }
  for (var first = 0u; first < T; first += run) {
    stage(fetched, thread);
    if (first + run < T) { fetched = fetch(state, column, first + run, thread); }
    workgroupBarrier();
    @fold if (normalises) {
      normalise(thread);
      workgroupBarrier();
    }
    let count = min(run, T - first);
    for (var t = 0u; t < count; t++) { advance(t, thread); }
    workgroupBarrier();
    for (var i = lane; i < count * readers && wanted < Dv; i += lanes) {
      var sum = 0.0;
      @unroll for (var other = 0u; other < lanes; other++) { sum += shares[i * threads + other * columns + thread % columns]; }
      store_output(outputStart(state / G * T + first + i / readers, state % G, i % readers) + column, outputScale * sum);
    }
  }
  if (wanted >= Dv) { return; }
  @unroll for (var i = 0u; i < 4 * laneQuads; i++) {
    store_presentState((state * D + (i / 4 * lanes + lane) * 4 + i % 4) * Dv + column, rows[i / 4][i % 4]);
  }
}
