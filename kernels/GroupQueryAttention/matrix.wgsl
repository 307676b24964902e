// Attention for float16 on the matrix units, with float32 sums. Each subgroup keeps its rows of the queries and of the
// sums as matrices. In a turn, the products with a staged tile of keys go to workgroup memory, where ordinary
// threads make float16 weights of them, which multiply the staged values. The next tiles' loads are in flight meanwhile.
//
// A matrix cannot be scaled row by row. So a row's top score is raised only when a weight would outgrow
// float16, which is rare, and the sums then take a trip through workgroup memory.
{{include "matrix_units.wgsl"}}
{{include "tile.wgsl"}}
const threads = subgroups * subgroupMax;
const subgroupRows = blocks * matrixM;
const HEADROOM = 14; // a weight is at most 2^14

// In elements of 16 bytes. Odd pitches spread rows over the banks.
const valuePieces = headPieces / slices;
const keyPitch = headPieces + 1;
const valuePitch = valuePieces + 1;
const productPitch = tileKeys / 4 + 1;
const weightPitch = tileKeys / 8 + 1;
var<workgroup> keys: array<vec4u, tileKeys * keyPitch>;
var<workgroup> values: array<vec4u, tileKeys * valuePitch>;
// Each subgroup has its own array, since a matrix moves fast only at a constant offset.
var<workgroup> products: array<array<vec4u, subgroupRows * productPitch>, subgroups>; // float32; queries and sums pass through it too
var<workgroup> weights: array<array<vec4u, subgroupRows * weightPitch>, subgroups>; // at the end, each row's top and total
var<workgroup> raisedAt: atomic<u32>; // one more than the last turn that raised a top

{{include "matrix_stage.wgsl" "FETCH=fetchKeys" "STAGE=stageKeys" "LOAD=loadKey" "TILE=keys" "PIECES=headPieces"}}
{{include "matrix_stage.wgsl" "FETCH=fetchValues" "STAGE=stageValues" "LOAD=loadValue" "TILE=values" "PIECES=valuePieces"}}
{{include "matrix_softmax.wgsl"}}

const sumBlocks = D / slices / matrixN;
const tileBlocks = tileKeys / matrixN;

struct Member { subgroup: u32, lane: u32 }

alias Queries = array<array<Left, D / matrixK>, blocks>;

// The queries pass through `products`, a run of each row at a time.
fn readQueries(task: Task, me: Member) -> Queries {
  const run = tileKeys / 4;
  const runs = (headPieces + run - 1) / run;
  let first = (task.head * stagedRows + task.firstRow + me.subgroup * subgroupRows) * headPieces;
  var fetched = array<vec4u, runs * ownQuads>();
  @unroll for (var i = 0u; i < runs * ownQuads; i++) {
    let item = i % ownQuads * subgroupMax + me.lane;
    fetched[i] = queries[first + item / run * headPieces + min(i / ownQuads * run + item % run, headPieces - 1)];
  }
  var query = Queries();
  @unroll for (var r = 0u; r < runs; r++) {
    @unroll for (var i = 0u; i < ownQuads; i++) {
      let item = i * subgroupMax + me.lane;
      products[me.subgroup][item / run * productPitch + item % run] = fetched[r * ownQuads + i];
    }
    workgroupBarrier();
    @unroll for (var piece = 0u; piece < min(run, headPieces - r * run); piece += matrixK / 8) {
      @unroll for (var m = 0u; m < blocks; m++) {
        query[m][(r * run + piece) * 8 / matrixK] = loadQueries(me.subgroup, m * matrixM * productPitch + piece);
      }
    }
    workgroupBarrier();
  }
  return query;
}

// Stores the tileKeys channels of the sums that wait in `products`.
fn finishRun(task: Task, me: Member, firstQuad: u32, count: u32) {
  @unroll for (var i = 0u; i < ownQuads; i++) {
    let row = (i * subgroupMax + me.lane) / (tileKeys / 4);
    let quad = (i * subgroupMax + me.lane) % (tileKeys / 4);
    let counted = bitcast<vec4f>(weights[me.subgroup][row]);
    let part = Part(bitcast<vec4f>(products[me.subgroup][row * productPitch + quad]), counted.x, counted.y);
    if (quad < count) { finish(task, task.firstRow + me.subgroup * subgroupRows + row, firstQuad + quad, part); }
  }
}

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) subgroup: u32, @builtin(subgroup_invocation_id) lane: u32) {
  if (groupIndex(group) >= tasks * slices) { return; }
  let task = taskOf(groupIndex(group) / slices);
  let firstPiece = groupIndex(group) % slices * valuePieces;
  let me = Member(subgroup % subgroups, lane % subgroupMax);
  let thread = me.subgroup * subgroupMax + me.lane;
  let firstStart = task.firstKey + task.split * tileKeys;

  let firstKeys = fetchKeys(task, firstStart, 0, thread);
  var nextValues = fetchValues(task, firstStart, firstPiece, thread);
  var nextKeys = fetchKeys(task, firstStart + keyStep, 0, thread);
  let query = readQueries(task, me);
  stageKeys(firstKeys, thread);
  workgroupBarrier();

  var row = Row(NO_TOP, 0, 1);
  var sum = array<array<Sums, sumBlocks>, blocks>();
  let turns = turnsOf(task);
  for (var turn = 0u; turn < turns; turn++) {
    let start = firstStart + turn * keyStep;
    var product = array<array<Sums, tileBlocks>, blocks>();
    @unroll for (var k = 0u; k < D / matrixK; k++) {
      @unroll for (var n = 0u; n < tileBlocks; n++) {
        let key = loadKeys(n * matrixN * keyPitch + k * matrixK / 8);
        @unroll for (var m = 0u; m < blocks; m++) { product[m][n] = subgroupMatrixMultiplyAccumulate(query[m][k], key, product[m][n]); }
      }
    }
    @unroll for (var i = 0u; i < blocks * tileBlocks; i++) { storeSums(me.subgroup, i % blocks, i / blocks, product[i % blocks][i / blocks]); }
    workgroupBarrier();

    if (weigh(task, start, me, &row)) { atomicStore(&raisedAt, turn + 1); }
    stageValues(nextValues, thread);
    stageKeys(nextKeys, thread);
    nextValues = fetchValues(task, start + keyStep, firstPiece, thread);
    nextKeys = fetchKeys(task, start + 2 * keyStep, 0, thread);

    if (workgroupUniformLoad(&raisedAt) == turn + 1) {
      @unroll for (var first = 0u; first < sumBlocks; first += tileBlocks) {
        const count = min(tileBlocks, sumBlocks - first) * blocks;
        @unroll for (var i = 0u; i < count; i++) { storeSums(me.subgroup, i % blocks, i / blocks, sum[i % blocks][first + i / blocks]); }
        scaleRow(me, row.kept);
        @unroll for (var i = 0u; i < count; i++) { sum[i % blocks][first + i / blocks] = loadSums(me.subgroup, i % blocks, i / blocks); }
        workgroupBarrier();
      }
    }

    @unroll for (var k = 0u; k < tileKeys / matrixK; k++) {
      var weight = array<Left, blocks>();
      @unroll for (var m = 0u; m < blocks; m++) { weight[m] = loadWeights(me.subgroup, m * matrixM * weightPitch + k * matrixK / 8); }
      @unroll for (var n = 0u; n < sumBlocks; n++) {
        let value = loadValues(k * matrixK * valuePitch + n * matrixN / 8);
        @unroll for (var m = 0u; m < blocks; m++) { sum[m][n] = subgroupMatrixMultiplyAccumulate(weight[m], value, sum[m][n]); }
      }
    }
  }

  workgroupBarrier();
  shareTotal(me, row);
  @unroll for (var first = 0u; first < sumBlocks; first += tileBlocks) {
    const count = min(tileBlocks, sumBlocks - first);
    if (first > 0) { workgroupBarrier(); }
    @unroll for (var i = 0u; i < count * blocks; i++) { storeSums(me.subgroup, i % blocks, i / blocks, sum[i % blocks][first + i / blocks]); }
    workgroupBarrier();
    finishRun(task, me, 2 * firstPiece + first * matrixN / 4, count * matrixN / 4);
  }
}
