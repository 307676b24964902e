// The queries that read one head of the keys are its rows: token by token, and within a token head by head.
// `parts` has, for each row and each split of the keys, the weighted sums and then the top score and the total weight.
// The folder's unseen.wgsl says what a row gives that sees no key.

{{include "unseen.wgsl"}}
const valueQuads = (Dv + 3) / 4;

struct Row { batch: u32, head: u32, token: u32 }

// keyHead is counted through all batches. A row past the end is the last one.
fn rowOf(keyHead: u32, row: u32) -> Row {
  let within = min(row, rowCount - 1);
  return Row(keyHead / G, keyHead % G * groupHeads + within % groupHeads, within / groupHeads);
}

fn partIndex(keyHead: u32, row: u32, split: u32, quad: u32) -> u32 {
  return ((keyHead * rowCount + row) * splits + split) * (valueQuads + 1) + quad;
}

fn storeMean(row: Row, quad: u32, sum: vec4f, total: f32) {
  let start = rowStart(vec3u(outputSteps[0], outputSteps[1], outputSteps[2]), row.batch, row.head, row.token);
  var mean = sum / select(total, 1, total == 0);
  if (total == 0) { mean = withNoKeySeen(row.batch, row.head / groupHeads, quad * 4); }
  store4Until_output(start + quad * 4, mean, start + Dv);
}
