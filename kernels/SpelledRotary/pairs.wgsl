// A thread takes a piece of a head's lower half and the same piece of its upper half, so each element is loaded once.

const pairs = D / 2;

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = (groupIndex(group) * workgroupSize + lane) * pieceSize;
  if (first >= y_count / 2) { return; }
  let row = first / pairs;
  let pair = first % pairs;
  let place = vec3(row / (H * S), row / S % H, row % S);
  let source = dot(place, vec3u(xSteps[0], xSteps[1], xSteps[2])) + pair;
  let angle = dot(place, vec3u(tableSteps[0], tableSteps[1], tableSteps[2])) + pair;
  let low = {{.load}}_x(source);
  let high = {{.load}}_x(source + pairs);
  let newLow = low * {{.load}}_cosines(angle) - high * {{.load}}_sines(angle);
  let newHigh = high * {{.load}}_cosines(angle + pairs) + low * {{.load}}_sines(angle + pairs);
  {{.store}}_y(row * D + pair, newLow);
  {{.store}}_y(row * D + pair + pairs, newHigh);
}
