// two_products.wgsl for attention on plain tensors. A workgroup takes tileRows of the rows that
// read one head of the keys, through every splits-th tile of those. merge.wgsl joins the splits.
// The folder's inputs.wgsl defines queryQuad, keyQuad, valueQuad, biasOf and scoreScale.

{{include "softcap.wgsl"}}
{{include "attention/masks.wgsl"}}
{{include "attention/task.wgsl"}}
{{include "inputs.wgsl"}}
struct Task { head: u32, split: u32, firstRow: u32, past: u32, firstKey: u32, endKey: u32 }

const tasks = B * G * splits * rowTiles;
const keyStep = splits * tileKeys;

fn tokenOf(row: u32) -> u32 { return rowOf(0, row).token; }

// The last rows see the most keys, so they start first.
fn taskOf(index: u32) -> Task {
  let firstRow = (rowTiles - 1 - index / (B * G * splits) % rowTiles) * tileRows;
  let endKey = select(T, min(T, P + tokenOf(firstRow + tileRows - 1) + 1), causal);
  return Task(index % (B * G), index / (B * G) % splits, firstRow, P, 0, endKey);
}

fn turnsOf(task: Task) -> u32 { return (task.endKey + keyStep - 1 - task.split * tileKeys) / keyStep; }

alias Stored = mat2x4f;

fn unpack(piece: Stored) -> mat2x4f { return piece; }

fn queryPiece(task: Task, row: u32, piece: u32) -> Stored {
  let at = rowOf(task.head, row);
  return Stored(queryQuad(at.batch, at.head, at.token, 8 * piece), queryQuad(at.batch, at.head, at.token, 8 * piece + 4));
}

fn keyPiece(task: Task, position: u32, piece: u32) -> Stored {
  return Stored(keyQuad(task.head / G, task.head % G, position, 8 * piece), keyQuad(task.head / G, task.head % G, position, 8 * piece + 4));
}

fn valuePiece(task: Task, position: u32, piece: u32) -> Stored {
  return Stored(valueQuad(task.head / G, task.head % G, position, 8 * piece), valueQuad(task.head / G, task.head % G, position, 8 * piece + 4));
}

fn scoresOf(products: vec4f, task: Task, rows: vec4u, keys: vec4u) -> vec4f {
  var scores = capped(products * scoreScale(), softcap);
  @unroll for (var i = 0u; i < 4; i++) {
    let at = rowOf(task.head, rows[i]);
    scores[i] += biasOf(at.batch, at.head, at.token, min(keys[i], T - 1));
  }
  return scores;
}

fn allSeen(task: Task, start: u32) -> bool { return start + tileKeys <= select(T, min(T, P + tokenOf(task.firstRow) + 1), causal); }

fn masked(scores: vec4f, keys: vec4u, positions: vec4u) -> vec4f {
  return select(vec4(UNSEEN), scores, keys <= select(vec4(T - 1), min(positions, vec4(T - 1)), causal));
}

const NO_TOP = NONE_SEEN;

fn weightOf(belowTop: vec4f) -> vec4f { return exp(belowTop); }

struct Part { sum: vec4f, top: f32, total: f32 }

fn finish(task: Task, row: u32, quad: u32, part: Part) {
  if (row >= rowCount || quad >= valueQuads) { return; }
  @fold if (splits > 1) {
    parts[partIndex(task.head, row, task.split, quad)] = part.sum;
    if (quad == 0) { parts[partIndex(task.head, row, task.split, valueQuads)] = vec4(part.top, part.total, 0, 0); }
  } else {
    storeMean(rowOf(task.head, row), quad, part.sum, part.total);
  }
}

{{include "attention/two_products.wgsl"}}
