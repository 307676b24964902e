// A workgroup's share of the product: a tile of the output and, where whole tiles would
// leave much of the GPU idle, one split of K. sum.wgsl then adds up the splits' parts.

struct Share { m0: u32, n0: u32, split: u32 }

// The spare workgroups of a folded grid lie past N, or get a split past the last.
fn shareOf(group: vec3u) -> Share {
  let i = groupIndex(group);
  if (splits == 1) { return Share(i % rowTiles * tileM, i / rowTiles * tileN, 0); }
  return Share(i % rowTiles * tileM, i / rowTiles % columnTiles * tileN, i / (rowTiles * columnTiles));
}

// A share takes `turns` turns of tileK steps. Unless those fill K exactly (evenK), the last steps are
// ragged and need masks. Each share begins with some of those, which keeps the masks out of its loop.
fn firstK(share: Share) -> u32 { return select((turns - 1) * splits + share.split, share.split * turns, evenK) * tileK; }

fn kAfter(share: Share, turn: u32) -> u32 {
  return select(share.split * (turns - 1) + turn, share.split * turns + turn + 1, evenK) * tileK;
}

// Stores four outputs of the tile, or the split's part of them.
fn store(share: Share, row: u32, column: u32, values: vec4f) {
  let m = share.m0 + row;
  if (M % tileM != 0 && m >= M) { return; }
{{- if gt .splits 1}}
  let start = (share.split * M + m) * paddedN;
  store4Until_parts(start + share.n0 + column, values, start + N);
{{- else}}
  store4Until_yT(m * N + share.n0 + column, values, (m + 1) * N);
{{- end}}
}
