// Merges the splits' parts into the output. A workgroup takes mergeQuads runs of four channels, and
// mergeLanes threads share the splits of each, so that none waits for many loads.

{{include "part.wgsl"}}
const each = (splits + mergeLanes - 1) / mergeLanes;
var<workgroup> sums: array<vec4f, mergeLanes * mergeQuads>;
var<workgroup> weights: array<vec2f, mergeLanes * mergeQuads>;

@compute @workgroup_size(mergeLanes * mergeQuads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = groupIndex(group) * mergeQuads + thread % mergeQuads;
  let outputHead = min(item / headQuads, B * S * H - 1);
  var merged = Part();
  @unroll for (var i = 0u; i < each; i++) {
    let split = i * mergeLanes + thread / mergeQuads;
    let first = partIndex(outputHead, min(split, splits - 1), 0);
    let counted = select(vec2(NO_TOP, 0), parts[first + headQuads].xy, split < splits);
    let part = Part(select(vec4f(), parts[first + item % headQuads], split < splits), counted.x, counted.y);
    if (i == 0) { merged = part; } else { merged = combine(merged, part); }
  }
{{- if gt .mergeLanes 1}}
  sums[thread] = merged.sum;
  weights[thread] = vec2(merged.top, merged.total);
  workgroupBarrier();
  if (thread >= mergeQuads) { return; }
  @unroll for (var lane = 1u; lane < mergeLanes; lane++) {
    let other = thread + lane * mergeQuads;
    merged = combine(merged, Part(sums[other], weights[other].x, weights[other].y));
  }
{{- end}}
  if (item < B * S * H * headQuads) { store4_outputT(item * 4, merged.sum / merged.total); }
}
