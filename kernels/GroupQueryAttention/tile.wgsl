// A workgroup's task: tileRows of the queries that read one head of the cache, against every splits-th tile of their keys.
// The splits take turns, so they have equal work however full the cache is.

{{include "lengths.wgsl"}}
{{include "cache.wgsl"}}
{{include "softcap.wgsl"}}
{{include "part.wgsl"}}
struct Task {
  head: u32, // of the cache, counted through all batches
  split: u32,
  firstRow: u32,
  past: u32,
  firstKey: u32,
  endKey: u32,
}

const tasks = B * G * splits * rowTiles;
const keyStep = splits * tileKeys;

// The last rows see the most keys, so they start first.
fn taskOf(index: u32) -> Task {
  let head = index % (B * G);
  let split = index / (B * G) % splits;
  let firstRow = (rowTiles - 1 - index / (B * G * splits) % rowTiles) * tileRows;
  let past = pastTokens(head / G);
  return Task(head, split, firstRow, past, firstSeen(past + tokenOf(firstRow)), past + tokenOf(firstRow + tileRows - 1) + 1);
}

fn turnsOf(task: Task) -> u32 { return (task.endKey - task.firstKey + keyStep - 1 - task.split * tileKeys) / keyStep; }

const LOG2E = 1.4426950408889634;

fn scoresOf(products: vec4f) -> vec4f { return capped(products * (scale * LOG2E), softcap * LOG2E); }

fn masked(scores: vec4f, keys: vec4u, positions: vec4u) -> vec4f {
  var seen = keys <= positions;
  if (window > 0) { seen &= positions - keys < vec4(window); }
  return select(vec4(UNSEEN), scores, seen);
}

// Stores four channels of a row: as they are if other splits have yet to be merged in.
fn finish(task: Task, row: u32, quad: u32, part: Part) {
  if (rowCount % tileRows != 0 && row >= rowCount) { return; }
  let outputHead = (task.head / G * S + row / groupHeads) * H + task.head % G * groupHeads + row % groupHeads;
{{- if gt .splits 1}}
  parts[partIndex(outputHead, task.split, quad)] = part.sum;
  if (quad == 0) { parts[partIndex(outputHead, task.split, headQuads)] = vec4(part.top, part.total, 0, 0); }
{{- else}}
  store4_outputT(outputHead * D + quad * 4, part.sum / part.total);
{{- end}}
}
