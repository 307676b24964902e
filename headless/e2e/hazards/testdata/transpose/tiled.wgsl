// The textbook's second: a tile passes through workgroup memory, where a column lies in one bank unless the rows are padded.
var<workgroup> tile: array<array<f32, pitch>, 32>;

@compute @workgroup_size(32, 32)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
  tile[own.y][own.x] = load_x((group.y * 32 + own.y) * n + group.x * 32 + own.x);
  workgroupBarrier();
  store_y((group.x * 32 + own.y) * n + group.y * 32 + own.x, tile[own.x][own.y]);
}
