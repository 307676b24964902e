// Attention for prompts in float32 arithmetic, with no optional feature. A turn is two tiled products: the queries times
// tileKeys keys, and then their weights times the values. A thread keeps a block of each in registers, and `lanes` threads
// share a row. Operands pass through workgroup memory a slab at a time, while the next slab's loads are in flight,
// so that any head size fits. A piece is eight channels.
//
// The file that includes this one declares:
//   Task, tasks, taskOf, tokenOf            a workgroup's rows
//   keyStep, turnsOf                        its tiles of keys
//   queryPiece, keyPiece, valuePiece        the loads, which give a Stored for unpack
//   scoresOf, allSeen, masked               scores from products, and which of them count
//   weightOf, NO_TOP                        the exponential, and the top score of a row that has seen no key
//   Part, finish                            four channels of a row's result, and their store

const threads = rowLanes * lanes;
const ownRows = 4 * rowQuads;
const keySlabs = headPieces / slabPieces;
const valuePlaces = 2 * valuePieces;
const valueSlabs = tileKeys / slabKeys;

// Here and in the sums, a vec4f has one number for each of four rows.
var<workgroup> weights: array<array<vec4f, (tileRows / 4) | 1>, tileKeys>;
var<workgroup> acrossLanes: array<array<vec4f, (tileRows / 4) | 1>, lanes>;

struct Member { rowLane: u32, lane: u32 }

alias Rows = array<vec4f, rowQuads>;
alias Scores = array<Rows, ownKeys>;
alias Sums = array<array<vec4f, ownQuads>, ownRows>;

{{include "attention/slabs.wgsl"}}

fn rowQuadOf(me: Member, r: u32) -> u32 { return r * rowLanes + me.rowLane % rowLanes; }
fn keyOf(me: Member, k: u32) -> u32 { return k * lanes + me.lane % lanes; }

fn addProducts(products: ptr<function, Scores>, me: Member) {
  @unroll for (var quad = 0u; quad < 2 * slabPieces; quad++) {
    var query: array<vec4f, ownRows>;
    @unroll for (var r = 0u; r < ownRows; r++) { query[r] = querySlab[rowQuadOf(me, r / 4)][queryPlace(r, quad)]; }
    @unroll for (var k = 0u; k < ownKeys; k++) {
      let key = keySlab[keyOf(me, k)][quad].yxwz;
      @unroll for (var c = 0u; c < 4; c++) {
        @unroll for (var r = 0u; r < ownRows; r++) { (*products)[k][r / 4][r % 4] = fma(query[r][c], key[c], (*products)[k][r / 4][r % 4]); }
      }
    }
  }
}

fn addValues(sums: ptr<function, Sums>, slab: u32, me: Member) {
  @unroll for (var k = 0u; k < slabKeys; k++) {
    var weight = Rows();
    @unroll for (var r = 0u; r < rowQuads; r++) { weight[r] = weights[slab % valueSlabs * slabKeys + k][rowQuadOf(me, r)]; }
    @unroll for (var q = 0u; q < ownQuads; q++) {
      let value = valueSlab[k][(q * lanes + me.lane % lanes) % valuePlaces];
      @unroll for (var r = 0u; r < ownRows; r++) { (*sums)[r][q] = fma(vec4(weight[r / 4][r % 4]), value, (*sums)[r][q]); }
    }
  }
}

fn scoresOfTile(task: Task, start: u32, me: Member, products: Scores) -> Scores {
  var scores = Scores();
  @unroll for (var r = 0u; r < rowQuads; r++) {
    let rows = task.firstRow + 4 * rowQuadOf(me, r) + vec4u(0, 1, 2, 3);
    @unroll for (var k = 0u; k < ownKeys; k++) { scores[k][r] = scoresOf(products[k][r], task, rows, vec4(start + keyOf(me, k))); }
  }
  if (allSeen(task, start)) { return scores; }
  @unroll for (var r = 0u; r < rowQuads; r++) {
    let row = task.firstRow + 4 * rowQuadOf(me, r);
    let positions = task.past + vec4(tokenOf(row), tokenOf(row + 1), tokenOf(row + 2), tokenOf(row + 3));
    @unroll for (var k = 0u; k < ownKeys; k++) { scores[k][r] = masked(scores[k][r], vec4(start + keyOf(me, k)), positions); }
  }
  return scores;
}

// The running softmax of a thread's rows. `total` counts only the thread's own keys.
struct Softmax { top: Rows, total: Rows }

// Stages the weights of a tile's scores, and scales the sums to the new tops.
fn weigh(scores: Scores, me: Member, softmax: ptr<function, Softmax>, sums: ptr<function, Sums>) {
  @unroll for (var r = 0u; r < rowQuads; r++) {
    var top = (*softmax).top[r];
    @unroll for (var k = 0u; k < ownKeys; k++) { top = max(top, scores[k][r]); }
    acrossLanes[me.lane % lanes][rowQuadOf(me, r)] = top;
  }
  workgroupBarrier();
  @unroll for (var r = 0u; r < rowQuads; r++) {
    var top = acrossLanes[0][rowQuadOf(me, r)];
    @unroll for (var lane = 1u; lane < lanes; lane++) { top = max(top, acrossLanes[lane][rowQuadOf(me, r)]); }
    let kept = select(weightOf((*softmax).top[r] - top), vec4(1), (*softmax).top[r] == top);
    (*softmax).top[r] = top;
    (*softmax).total[r] *= kept;
    @unroll for (var i = 0u; i < 4 * ownQuads; i++) { (*sums)[4 * r + i % 4][i / 4] *= kept[i % 4]; }
    @unroll for (var k = 0u; k < ownKeys; k++) {
      let weight = weightOf(scores[k][r] - top);
      (*softmax).total[r] += weight;
      weights[keyOf(me, k)][rowQuadOf(me, r)] = weight;
    }
  }
}

fn finishRows(task: Task, me: Member, softmax: Softmax, sums: Sums) {
  @unroll for (var r = 0u; r < rowQuads; r++) { acrossLanes[me.lane % lanes][rowQuadOf(me, r)] = softmax.total[r]; }
  workgroupBarrier();
  @unroll for (var r = 0u; r < rowQuads; r++) {
    var total = vec4f();
    @unroll for (var lane = 0u; lane < lanes; lane++) { total += acrossLanes[lane][rowQuadOf(me, r)]; }
    @unroll for (var i = 0u; i < 4 * ownQuads; i++) {
      let place = i / 4 * lanes + me.lane;
      let part = Part(sums[4 * r + i % 4][i / 4], softmax.top[r][i % 4], total[i % 4]);
      if (valuePlaces % lanes == 0 || place < valuePlaces) { finish(task, task.firstRow + 4 * rowQuadOf(me, r) + i % 4, quadAt(place), part); }
    }
  }
}

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  if (groupIndex(group) >= tasks) { return; }
  let task = taskOf(groupIndex(group));
  let thread = index % threads;
  // Two neighbouring threads share their keys and values, which halves the reads of those.
  let me = Member(thread / (2 * lanes) * 2 + thread % 2, thread / 2 % lanes);
  var start = task.firstKey + task.split * tileKeys;
  stageQueries(fetchQueries(task, 0, thread), thread);
  stageKeys(fetchKeys(task, start, 0, thread), thread);
  stageValues(fetchValues(task, start, thread), thread);

  var softmax = Softmax();
  @unroll for (var r = 0u; r < rowQuads; r++) { softmax.top[r] = vec4(NO_TOP); }
  var sums = Sums();
  let turns = turnsOf(task);
  for (var turn = 0u; turn < turns; turn++) {
    var products = Scores();
    for (var slab = 0u; slab < keySlabs; slab++) {
      let nextQueries = fetchQueries(task, (slab + 1) % keySlabs, thread);
      let nextKeys = fetchKeys(task, start + (slab + 1) / keySlabs * keyStep, (slab + 1) % keySlabs, thread);
      workgroupBarrier();
      addProducts(&products, me);
      workgroupBarrier();
      @fold if (keySlabs > 1) { stageQueries(nextQueries, thread); }
      stageKeys(nextKeys, thread);
    }
    weigh(scoresOfTile(task, start, me, products), me, &softmax, &sums);
    for (var slab = 0u; slab < valueSlabs; slab++) {
      let next = fetchValues(task, start + select((slab + 1) * slabKeys, keyStep, slab + 1 == valueSlabs), thread);
      workgroupBarrier();
      addValues(&sums, slab, me);
      workgroupBarrier();
      stageValues(next, thread);
    }
    start += keyStep;
  }
  finishRows(task, me, softmax, sums);
}
