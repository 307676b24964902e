// Attention for float16 on the matrix units, with float32 sums. Each subgroup keeps its rows of the queries and of the
// sums as matrices. In a turn, the products with a staged tile of keys go to workgroup memory, where ordinary
// threads make float16 weights of them, which multiply the staged values. The next tiles' loads are in flight meanwhile.
//
// A matrix cannot be scaled row by row. So a row's top score is raised only when a weight would outgrow
// float16, which is rare, and the sums then take a trip through workgroup memory.
{{include "matrix_units.wgsl"}}
{{include "tile.wgsl"}}
const threads = subgroups * subgroupMax;
const HEADROOM = 14; // a weight is at most 2^14

// In elements of 16 bytes. Odd pitches spread rows over the banks.
const valuePieces = headPieces / slices;
const keyPitch = headPieces + 1;
const valuePitch = valuePieces + 1;
const productPitch = tileKeys / 4 + 1;
const weightPitch = tileKeys / 8 + 1;
var<workgroup> keys: array<vec4u, tileKeys * keyPitch>;
var<workgroup> values: array<vec4u, tileKeys * valuePitch>;
var<workgroup> products: array<vec4u, tileRows * productPitch>; // float32; also tileKeys channels of the sums at a time
var<workgroup> weights: array<vec4u, tileRows * weightPitch>;
var<workgroup> totals: array<vec2f, tileRows>;
var<workgroup> raisedAt: atomic<u32>; // the end of the last tile that raised a top

{{include "matrix_stage.wgsl" "FETCH=fetchKeys" "STAGE=stageKeys" "LOAD=loadKey" "TILE=keys" "PIECES=headPieces"}}
{{include "matrix_stage.wgsl" "FETCH=fetchValues" "STAGE=stageValues" "LOAD=loadValue" "TILE=values" "PIECES=valuePieces"}}
{{include "matrix_softmax.wgsl"}}

const sumBlocks = D / slices / matrixN;
const tileBlocks = tileKeys / matrixN;

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) subgroup: u32, @builtin(subgroup_invocation_id) lane: u32) {
  if (groupIndex(group) >= tasks * slices) { return; }
  let task = taskOf(groupIndex(group) / slices);
  let firstPiece = groupIndex(group) % slices * valuePieces;
  let thread = (subgroup * subgroupMax + lane) % threads;
  let ownRows = subgroup % subgroups * blocks * matrixM;

  let firstKeys = fetchKeys(task, task.firstKey, 0, thread);
  var query: array<array<Left, D / matrixK>, blocks>;
  @unroll for (var m = 0u; m < blocks; m++) {
    let first = (task.head * stagedRows + task.firstRow + ownRows + m * matrixM) * headPieces;
    @unroll for (var k = 0u; k < D / matrixK; k++) { query[m][k] = loadQueries(first + k * matrixK / 8); }
  }
  stageKeys(firstKeys, thread);
  var nextValues = fetchValues(task, task.firstKey, firstPiece, thread);
  var nextKeys = fetchKeys(task, task.firstKey + keyStep, 0, thread);
  workgroupBarrier();

  var row = Row(NO_TOP, 0, 1);
  var sum: array<array<Sums, sumBlocks>, blocks>;
  for (var start = task.firstKey; start < task.endKey; start += keyStep) {
    @unroll for (var n = 0u; n < tileBlocks; n++) {
      var product = array<Sums, blocks>(); // SwiftShader clears a variable in a loop only if told to
      @unroll for (var k = 0u; k < D / matrixK; k++) {
        let key = loadKeys(n * matrixN * keyPitch + k * matrixK / 8);
        @unroll for (var m = 0u; m < blocks; m++) { product[m] = subgroupMatrixMultiplyAccumulate(query[m][k], key, product[m]); }
      }
      @unroll for (var m = 0u; m < blocks; m++) { storeSums(ownRows + m * matrixM, n, product[m]); }
    }
    workgroupBarrier();

    weigh(task, start, thread, &row);
    stageValues(nextValues, thread);
    stageKeys(nextKeys, thread);
    nextValues = fetchValues(task, start + keyStep, firstPiece, thread);
    nextKeys = fetchKeys(task, start + 2 * keyStep, 0, thread);

    if (workgroupUniformLoad(&raisedAt) == start + tileKeys) {
      @unroll for (var first = 0u; first < sumBlocks; first += tileBlocks) {
        @unroll for (var n = first; n < min(first + tileBlocks, sumBlocks); n++) {
          @unroll for (var m = 0u; m < blocks; m++) { storeSums(ownRows + m * matrixM, n - first, sum[m][n]); }
        }
        scaleRow(thread, row.kept);
        @unroll for (var n = first; n < min(first + tileBlocks, sumBlocks); n++) {
          @unroll for (var m = 0u; m < blocks; m++) { sum[m][n] = loadSums(ownRows + m * matrixM, n - first); }
        }
        workgroupBarrier();
      }
    }

    @unroll for (var k = 0u; k < tileKeys / matrixK; k++) {
      var weight: array<Left, blocks>;
      @unroll for (var m = 0u; m < blocks; m++) { weight[m] = loadWeights((ownRows + m * matrixM) * weightPitch + k * matrixK / 8); }
      @unroll for (var n = 0u; n < sumBlocks; n++) {
        let value = loadValues(k * matrixK * valuePitch + n * matrixN / 8);
        @unroll for (var m = 0u; m < blocks; m++) { sum[m][n] = subgroupMatrixMultiplyAccumulate(weight[m], value, sum[m][n]); }
      }
    }
  }

  shareTotal(thread, row);
  @unroll for (var first = 0u; first < sumBlocks; first += tileBlocks) {
    @unroll for (var n = first; n < min(first + tileBlocks, sumBlocks); n++) {
      @unroll for (var m = 0u; m < blocks; m++) { storeSums(ownRows + m * matrixM, n - first, sum[m][n]); }
    }
    workgroupBarrier();
    @unroll for (var i = 0u; i < ownQuads; i++) {
      let r = (i * threads + thread) / (tileKeys / 4);
      let quad = (i * threads + thread) % (tileKeys / 4);
      let part = Part(bitcast<vec4f>(products[r * productPitch + quad]), totals[r].x, totals[r].y);
      if (first * matrixN / 4 + quad < 2 * valuePieces) { finish(task, task.firstRow + r, 2 * firstPiece + first * matrixN / 4 + quad, part); }
    }
    workgroupBarrier();
  }
}
