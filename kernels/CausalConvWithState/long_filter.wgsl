// For a long filter, where the time is arithmetic. A workgroup stages one tile
// of a row and its taps. Each thread then makes 4 * quads neighbouring outputs
// from a window of registers that slides four steps for each 16-byte read, so
// nearly every instruction is a multiply-add.
//
// The staged steps start `back` groups of four before the tile, which keeps the
// loads aligned for any K. The taps move `lead` places to match. Even and odd taps
// have their own sums, which gives the compiler more independent work to order.

{{include "row.wgsl"}}
const threads = u32(tiledWorkgroupSize);
const stagedSteps = tile + 4 * back;
const stageRounds = (stagedSteps + together * threads - 1) / (together * threads);

// Threads read `quads` apart. An odd distance has no bank conflicts, so an even one is padded.
var<workgroup> staged: array<Quad, stagedSlots>;
var<workgroup> taps: array<vec4f, tapRounds * threads>;
// Staged too, since compilers would else load it after the barrier, and wait.
var<workgroup> biases: array<f32, threads>;

fn slot(quad: u32) -> u32 { return quad + quad / quads * padding; }

fn tap(row: u32, shifted: u32) -> f32 { return load_weightT(row % C * K + min(max(shifted, lead) - lead, P)); }

{{include "staging.wgsl"}}
// Column j is the four steps that begin j steps into a.
fn slides(a: vec4f, b: vec4f) -> mat4x4f { return mat4x4(a, vec4(a.yzw, b.x), vec4(a.zw, b.xy), vec4(a.w, b.xyz)); }

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = groupIndex(group) / tiles;
  let start = groupIndex(group) % tiles * tile;
  if (row >= B * C) { return; }

  // All loads are issued before any is waited for.
  var loaded: array<Item, stageRounds>;
  @unroll for (var r = 0u; r < stageRounds; r++) {
    loaded[r] = fetch(row, i32(start + together * (lane + r * threads)) - 4 * back, together * r * threads < 4 * back);
  }
  @fold if (hasBias) { biases[lane] = bias(row); }
  @unroll for (var r = 0u; r < tapRounds; r++) {
    let first = 4 * (lane + r * threads);
    taps[first / 4] = vec4(tap(row, first), tap(row, first + 1), tap(row, first + 2), tap(row, first + 3));
  }
  @unroll for (var r = 0u; r < stageRounds; r++) {
    let item = lane + r * threads;
    if (together * item < stagedSteps) { stage(item, loaded[r]); }
  }
  workgroupBarrier();

  if (start + tile >= L) { // the last tile has all of the present state staged
    @unroll for (var first = 0u; first < P; first += threads) {
      let i = first + lane;
      let at = (L - 1) % tile + 1 + lead + i;
      let value = staged[slot(at / 4)][at % 4];
      if (i < P) { store_presentStateT(row * P + i, value); }
    }
  }

  let own = lane * (quads + padding); // with constants added, Chrome can tell the range and does not clamp
  var initial = vec4f();
  @fold if (hasBias) { initial = vec4(biases[0]); }
  var x: array<vec4f, back + quads + 1>;
  var even: array<vec4f, quads>;
  var odd: array<vec4f, quads>;
  @unroll for (var r = 0u; r < quads; r++) {
    even[r] = initial;
    x[r] = vector(staged[own + r]);
  }
  @unroll for (var q = 0u; q <= back; q++) {
    const next = q + quads;
    let w = taps[q];
    if (q < back) { x[next] = vector(staged[own + next + next / quads * padding]); }
    @unroll for (var j = select(0u, lead, q == 0); j < select(4u, 1u, q == back); j++) {
      @unroll for (var r = 0u; r < quads; r++) {
        let term = w[j] * slides(x[q + r], x[q + r + 1])[j];
        if (j % 2 == 0) { even[r] += term; } else { odd[r] += term; }
      }
    }
  }

  var y: array<vec4f, quads>;
  @unroll for (var r = 0u; r < quads; r++) { y[r] = activate4(even[r] + odd[r]); }
  save(row, start, lane, y);
}
