// A workgroup takes 4 * teams rows through every splits-th tile of the keys, with a running softmax.
// A team of `lanes` threads has four rows, which are the components of its vectors. A thread scores laneKeys keys
// and then adds up its own channels of the values, so each load from workgroup memory feeds eight products.
// The keys and the values take turns in one buffer, and each is fetched while the other is in use.
// The folder's inputs.wgsl defines queryQuad, keyQuad, valueQuad, biasOf and scoreScale.

{{include "softcap.wgsl"}}
{{include "attention/masks.wgsl"}}
{{include "attention/task.wgsl"}}
{{include "inputs.wgsl"}}
const threads = teams * lanes;
const headQuads = (D + 3) / 4;
const laneQuads = (valueQuads + lanes - 1) / lanes;
const keyLoads = (tileKeys * headQuads + threads - 1) / threads;
const valueLoads = (tileKeys * valueQuads + threads - 1) / threads;

// The odd pitches spread neighbouring keys, and teams, over the banks.
const queryPitch = 4 * headQuads + 1;
const keyPitch = headQuads | 1;
var<workgroup> queries: array<vec4f, teams * queryPitch>;
var<workgroup> staged: array<vec4f, tileKeys * max(keyPitch, valueQuads)>;
var<workgroup> weights: array<vec4f, teams * (tileKeys + 1)>;
var<workgroup> exchange: array<vec4f, teams * (lanes + 1)>;

fn stageQueries(keyHead: u32, firstRow: u32, thread: u32) {
  @unroll for (var turn = 0u; turn < teams * headQuads; turn += threads) {
    let i = turn + thread;
    if (i < teams * headQuads) {
      var rows: mat4x4f;
      @unroll for (var r = 0u; r < 4; r++) {
        let row = rowOf(keyHead, firstRow + i / headQuads * 4 + r);
        rows[r] = queryQuad(row.batch, row.head, row.token, i % headQuads * 4);
      }
      let channels = transpose(rows);
      @unroll for (var c = 0u; c < 4; c++) { queries[i / headQuads * queryPitch + i % headQuads * 4 + c] = channels[c]; }
    }
  }
}

// Past the end the last key repeats, and gets no weight.
fn fetchKeys(keyHead: u32, firstKey: u32, thread: u32) -> array<vec4f, keyLoads> {
  var fetched: array<vec4f, keyLoads>;
  @unroll for (var n = 0u; n < keyLoads; n++) {
    let i = n * threads + thread;
    fetched[n] = keyQuad(keyHead / G, keyHead % G, min(firstKey + i / headQuads, T - 1), i % headQuads * 4);
  }
  return fetched;
}

fn fetchValues(keyHead: u32, firstKey: u32, thread: u32) -> array<vec4f, valueLoads> {
  var fetched: array<vec4f, valueLoads>;
  @unroll for (var n = 0u; n < valueLoads; n++) {
    let i = n * threads + thread;
    fetched[n] = valueQuad(keyHead / G, keyHead % G, min(firstKey + i / valueQuads, T - 1), i % valueQuads * 4);
  }
  return fetched;
}

fn stageKeys(fetched: array<vec4f, keyLoads>, thread: u32) {
  @unroll for (var n = 0u; n < keyLoads; n++) {
    let i = n * threads + thread;
    if (tileKeys * headQuads % threads == 0 || i < tileKeys * headQuads) { staged[i / headQuads * keyPitch + i % headQuads] = fetched[n]; }
  }
}

fn stageValues(fetched: array<vec4f, valueLoads>, thread: u32) {
  @unroll for (var n = 0u; n < valueLoads; n++) {
    let i = n * threads + thread;
    if (tileKeys * valueQuads % threads == 0 || i < tileKeys * valueQuads) { staged[i] = fetched[n]; }
  }
}

alias Scores = array<vec4f, laneKeys>;

fn biasesOf(keyHead: u32, firstRow: u32, firstKey: u32) -> Scores {
  var biases: Scores;
  @unroll for (var r = 0u; r < 4; r++) {
    let row = rowOf(keyHead, firstRow + r);
    @unroll for (var k = 0u; k < laneKeys; k++) {
      let position = firstKey + k * lanes;
      let seen = (T % tileKeys == 0 || position < T) && (!causal || position <= P + row.token);
      biases[k][r] = select(UNSEEN, biasOf(row.batch, row.head, row.token, min(position, T - 1)), seen);
    }
  }
  return biases;
}

fn productsOf(team: u32, lane: u32) -> Scores {
  var products: Scores;
  @unroll for (var quad = 0u; quad < headQuads; quad++) {
    var keys: Scores;
    @unroll for (var k = 0u; k < laneKeys; k++) { keys[k] = staged[(k * lanes + lane) * keyPitch + quad]; }
    @unroll for (var c = 0u; c < 4; c++) {
      let channel = queries[team * queryPitch + quad * 4 + c];
      @unroll for (var k = 0u; k < laneKeys; k++) { products[k] = fma(channel, vec4(keys[k][c]), products[k]); }
    }
  }
  return products;
}

// Each matrix has four channels of the team's four rows.
alias Sums = array<mat4x4f, laneQuads>;

// A tile is summed by itself, which keeps the rounding errors of a long sum small.
fn weightedValues(team: u32, lane: u32) -> Sums {
  var sums: Sums;
  for (var first = 0u; first < tileKeys; first += lanes) {
    @unroll for (var k = 0u; k < lanes; k++) {
      let weight = weights[team * (tileKeys + 1) + first + k];
      @unroll for (var q = 0u; q < laneQuads; q++) {
        let value = staged[(first + k) * valueQuads + min(q * lanes + lane, valueQuads - 1)];
        @unroll for (var r = 0u; r < 4; r++) { sums[q][r] = fma(vec4(weight[r]), value, sums[q][r]); }
      }
    }
  }
  return sums;
}

fn finish(keyHead: u32, row: u32, split: u32, quad: u32, sum: vec4f, top: f32, total: f32) {
  if (row >= rowCount || quad >= valueQuads) { return; }
  @fold if (splits > 1) {
    parts[partIndex(keyHead, row, split, quad)] = sum;
    if (quad == 0) { parts[partIndex(keyHead, row, split, valueQuads)] = vec4(top, total, 0, 0); }
  } else {
    storeMean(rowOf(keyHead, row), quad, sum, total);
  }
}

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let task = groupIndex(group);
  if (task >= tasks * splits) { return; }
  let keyHead = task % (B * G);
  let split = task / (B * G) % splits;
  let firstRow = (rowTiles - 1 - task / (B * G * splits)) * 4 * teams; // the last rows see the most keys, so they start first
  let endKey = select(T, min(T, P + rowOf(keyHead, firstRow + 4 * teams - 1).token + 1), causal);
  let team = thread / lanes;
  let lane = thread % lanes;
  let ownRow = firstRow + 4 * team;

  var keys = fetchKeys(keyHead, split * tileKeys, thread);
  let multiplier = scoreScale();
  stageQueries(keyHead, firstRow, thread);
  var top = vec4f(NONE_SEEN);
  var ownTotal = vec4f();
  var sums: Sums;
  for (var firstKey = split * tileKeys; firstKey < endKey; firstKey += splits * tileKeys) {
    stageKeys(keys, thread);
    let values = fetchValues(keyHead, firstKey, thread);
    var scores = biasesOf(keyHead, ownRow, firstKey + lane);
    workgroupBarrier();

    let products = productsOf(team, lane);
    var newTop = top;
    @unroll for (var k = 0u; k < laneKeys; k++) {
      scores[k] += capped(products[k] * multiplier, softcap);
      newTop = max(newTop, scores[k]);
    }
    exchange[team * (lanes + 1) + lane] = newTop;
    workgroupBarrier();

    stageValues(values, thread);
    if (firstKey + splits * tileKeys < endKey) { keys = fetchKeys(keyHead, firstKey + splits * tileKeys, thread); }
    @unroll for (var other = 0u; other < lanes; other++) { newTop = max(newTop, exchange[team * (lanes + 1) + other]); }
    let kept = select(exp(top - newTop), vec4(1), top == newTop);
    top = newTop;
    ownTotal *= kept;
    @unroll for (var k = 0u; k < laneKeys; k++) {
      let weight = exp(scores[k] - top);
      ownTotal += weight;
      weights[team * (tileKeys + 1) + k * lanes + lane] = weight;
    }
    workgroupBarrier();

    let added = weightedValues(team, lane);
    @unroll for (var q = 0u; q < laneQuads; q++) {
      @unroll for (var r = 0u; r < 4; r++) { sums[q][r] = fma(sums[q][r], vec4(kept[r]), added[q][r]); }
    }
    workgroupBarrier();
  }

  exchange[team * (lanes + 1) + lane] = ownTotal;
  workgroupBarrier();
  var total = vec4f();
  @unroll for (var other = 0u; other < lanes; other++) { total += exchange[team * (lanes + 1) + other]; }
  @unroll for (var q = 0u; q < laneQuads; q++) {
    @unroll for (var r = 0u; r < 4; r++) { finish(keyHead, ownRow + r, split, q * lanes + lane, sums[q][r], top[r], total[r]); }
  }
}
