// Merges the splits' parts into the output. A workgroup takes mergeQuads runs of four channels, and
// mergeLanes threads share the splits of each, so that none waits for many loads.

{{include "part.wgsl"}}
const each = (splits + mergeLanes - 1) / mergeLanes;
var<workgroup> sums: array<vec4f, mergeLanes * mergeQuads>;
var<workgroup> weights: array<vec2f, mergeLanes * mergeQuads>;

struct Place { outputHead: u32, quad: u32, lane: u32 }

// Past the last split it gives that one again, with no weight.
fn splitPart(at: Place, i: u32) -> Part {
  let split = i * mergeLanes + at.lane;
  let first = partIndex(at.outputHead, min(split, splits - 1), 0);
  let counted = parts[first + headQuads];
  return Part(parts[first + at.quad], select(counted.x, UNSEEN, splits % mergeLanes != 0 && split >= splits), counted.y);
}

fn lanePart(thread: u32, lane: u32) -> Part {
  let other = lane * mergeQuads + thread % mergeQuads;
  return Part(sums[other], weights[other].x, weights[other].y);
}

{{include "combine.wgsl" "COMBINE=combineSplits" "PART=splitPart" "PLACE=Place" "COUNT=each"}}
{{include "combine.wgsl" "COMBINE=combineLanes" "PART=lanePart" "PLACE=u32" "COUNT=mergeLanes"}}
@compute @workgroup_size(mergeLanes * mergeQuads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = groupIndex(group) * mergeQuads + thread % mergeQuads;
  var merged = combineSplits(Place(min(item / headQuads, B * S * H - 1), item % headQuads, thread / mergeQuads % mergeLanes));
  @fold if (mergeLanes > 1) {
    sums[thread] = merged.sum;
    weights[thread] = vec2(merged.top, merged.total);
    workgroupBarrier();
    if (thread >= mergeQuads) { return; }
    merged = combineLanes(thread);
  }
  if (item < B * S * H * headQuads) { store4_outputT(item * 4, merged.sum / merged.total); }
}
