// A thread for four channels of the output joins what the splits of the keys have left in `parts`.

{{include "attention/masks.wgsl"}}
{{include "attention/task.wgsl"}}
@compute @workgroup_size(mergeThreads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * mergeThreads + lane;
  let quad = thread % valueQuads;
  let row = thread / valueQuads % rowCount;
  let keyHead = thread / valueQuads / rowCount;
  if (keyHead >= B * G) { return; }
  var sums: array<vec4f, splits>;
  var scales: array<vec2f, splits>;
  var top = NONE_SEEN;
  @unroll for (var split = 0u; split < splits; split++) {
    sums[split] = parts[partIndex(keyHead, row, split, quad)];
    scales[split] = parts[partIndex(keyHead, row, split, valueQuads)].xy;
    top = max(top, scales[split].x);
  }
  var sum = vec4f();
  var total = 0.0;
  @unroll for (var split = 0u; split < splits; split++) {
    let share = exp(scales[split].x - top);
    sum += share * sums[split];
    total += share * scales[split].y;
  }
  storeMean(rowOf(keyHead, row), quad, sum, total);
}
