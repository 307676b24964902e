// The running softmax of matrix.wgsl. Each row has rowThreads threads of one subgroup, and each of them a run of the tile's keys.

const rowThreads = subgroupMax / subgroupRows;
const ownQuads = tileKeys / 4 / rowThreads;

struct Row {
  top: f32,
  total: f32, // of this thread's weights
  kept: f32,  // what the last tile leaves of the sums before it
}

// Neighbouring threads take neighbouring rows, whose odd pitch keeps them out of each other's banks.
fn rowOf(me: Member) -> u32 { return me.lane % subgroupRows; }
fn firstQuadOf(me: Member) -> u32 { return me.lane / subgroupRows * ownQuads; }

// Turns a tile's products into weights, and tells whether the row's sums must be scaled.
fn weigh(task: Task, start: u32, me: Member, row: ptr<function, Row>) -> bool {
  let ownRow = task.firstRow + me.subgroup * subgroupRows + rowOf(me);
  let firstKeys = start + 4 * firstQuadOf(me) + vec4u(0, 1, 2, 3);
  var scores: array<vec4f, ownQuads>;
  @unroll for (var q = 0u; q < ownQuads; q++) {
    let four = bitcast<vec4f>(products[me.subgroup][rowOf(me) * productPitch + firstQuadOf(me) + q]);
    scores[q] = scoresOf(four, task, vec4(ownRow), firstKeys + 4 * q);
  }
  if (!allSeen(task, start)) {
    @unroll for (var q = 0u; q < ownQuads; q++) { scores[q] = masked(scores[q], firstKeys + 4 * q, vec4(task.past + tokenOf(ownRow))); }
  }

  var tops = scores[0];
  @unroll for (var q = 1u; q < ownQuads; q++) { tops = max(tops, scores[q]); }
  var top = max(max(tops.x, tops.y), max(tops.z, tops.w));
  @unroll for (var other = u32(subgroupRows); other < subgroupMax; other *= 2) { top = max(top, subgroupShuffleXor(top, other)); }
  let before = (*row).top;
  (*row).top = select(before, top, top - before > HEADROOM);
  (*row).kept = exp2(before - (*row).top);

  var added = vec4f();
  @unroll for (var q = 0u; q < ownQuads; q += 2) {
    let eight = Piece(exp2(scores[q] - (*row).top), exp2(scores[q + 1] - (*row).top));
    weights[me.subgroup][rowOf(me) * weightPitch + (firstQuadOf(me) + q) / 2] = pack(eight);
    added += eight[0] + eight[1];
  }
  (*row).total = (*row).total * (*row).kept + dot(added, vec4(1));
  return (*row).top != before && before != NO_TOP; // until a row sees a key its sums are zero
}

// Scales the sums that wait in `products`.
fn scaleRow(me: Member, factor: f32) {
  workgroupBarrier();
  @unroll for (var q = 0u; q < ownQuads; q++) {
    let at = rowOf(me) * productPitch + firstQuadOf(me) + q;
    products[me.subgroup][at] = bitcast<vec4u>(bitcast<vec4f>(products[me.subgroup][at]) * factor);
  }
  workgroupBarrier();
}

fn shareTotal(me: Member, row: Row) {
  var total = row.total;
  @unroll for (var other = u32(subgroupRows); other < subgroupMax; other *= 2) { total += subgroupShuffleXor(total, other); }
  if (firstQuadOf(me) == 0) { weights[me.subgroup][rowOf(me)] = bitcast<vec4u>(vec4(row.top, total, 0, 0)); }
}
