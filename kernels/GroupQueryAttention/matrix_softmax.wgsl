// The running softmax of matrix.wgsl. Each row has rowThreads threads of one subgroup, and each of them a run of the tile's keys.

const subgroupRows = blocks * matrixM;
const rowThreads = subgroupMax / subgroupRows;
const ownQuads = tileKeys / 4 / rowThreads;

struct Row {
  top: f32,
  total: f32, // of this thread's weights
  kept: f32,  // what the last tile leaves of the sums before it
}

// Neighbouring threads take neighbouring rows, whose odd pitch keeps them out of each other's banks.
fn rowOf(thread: u32) -> u32 { return thread / subgroupMax * subgroupRows + thread % subgroupRows; }
fn firstQuadOf(thread: u32) -> u32 { return thread / subgroupRows % rowThreads * ownQuads; }

// Turns a tile's products into weights.
fn weigh(task: Task, start: u32, thread: u32, row: ptr<function, Row>) {
  var scores: array<vec4f, ownQuads>;
  @unroll for (var q = 0u; q < ownQuads; q++) {
    scores[q] = scoresOf(bitcast<vec4f>(products[rowOf(thread) * productPitch + firstQuadOf(thread) + q]));
  }
  let allSeen = start + tileKeys <= task.past + tokenOf(task.firstRow) + 1 && start >= firstSeen(task.endKey - 1);
  if (!allSeen) {
    let position = task.past + tokenOf(task.firstRow + rowOf(thread));
    @unroll for (var q = 0u; q < ownQuads; q++) {
      scores[q] = masked(scores[q], start + (firstQuadOf(thread) + q) * 4 + vec4u(0, 1, 2, 3), vec4(position));
    }
  }

  var tops = scores[0];
  @unroll for (var q = 1u; q < ownQuads; q++) { tops = max(tops, scores[q]); }
  var top = max(max(tops.x, tops.y), max(tops.z, tops.w));
  @unroll for (var other = u32(subgroupRows); other < subgroupMax; other *= 2) { top = max(top, subgroupShuffleXor(top, other)); }
  (*row).kept = 1;
  if (top - (*row).top > HEADROOM) {
    // Until a row sees a key its sums are zero, and need no scaling.
    if ((*row).top != NO_TOP) { atomicStore(&raisedAt, start + tileKeys); }
    (*row).kept = exp2((*row).top - top);
    (*row).total *= (*row).kept;
    (*row).top = top;
  }

  var added = vec4f();
  @unroll for (var q = 0u; q < ownQuads; q += 2) {
    let eight = Piece(exp2(scores[q] - (*row).top), exp2(scores[q + 1] - (*row).top));
    weights[rowOf(thread) * weightPitch + (firstQuadOf(thread) + q) / 2] = pack(eight);
    added += eight[0] + eight[1];
  }
  (*row).total += dot(added, vec4(1));
}

// Scales the sums that wait in `products`.
fn scaleRow(thread: u32, factor: f32) {
  workgroupBarrier();
  @unroll for (var q = 0u; q < ownQuads; q++) {
    let at = rowOf(thread) * productPitch + firstQuadOf(thread) + q;
    products[at] = bitcast<vec4u>(bitcast<vec4f>(products[at]) * factor);
  }
  workgroupBarrier();
}

fn shareTotal(thread: u32, row: Row) {
  var total = row.total;
  @unroll for (var other = u32(subgroupRows); other < subgroupMax; other *= 2) { total += subgroupShuffleXor(total, other); }
  if (firstQuadOf(thread) == 0) { totals[rowOf(thread)] = vec2(row.top, total); }
}
