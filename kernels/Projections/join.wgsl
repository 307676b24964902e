// Puts the three matrices of weights side by side in b, 16 bytes a thread.

const queryChunks = queryColumns / chunkSize;
const keyChunks = keyColumns / chunkSize;
const valueChunks = valueColumns / chunkSize;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = groupIndex(group) * 256 + lane;
  let row = i / (N / chunkSize);
  let chunk = i % (N / chunkSize);
  if (row >= K) { return; }
  if (chunk < queryChunks) {
    b[i] = queryWeights[row * queryChunks + chunk];
  } else if (chunk < queryChunks + keyChunks) {
    b[i] = keyWeights[row * keyChunks + chunk - queryChunks];
  } else {
    b[i] = valueWeights[row * valueChunks + chunk - queryChunks - keyChunks];
  }
}
