// How far values reach below and above zero, over all threads of the workgroup.

const lanes = workgroupSize;
{{include "across_lanes.wgsl" "ACROSS=mostBelow" "JOIN=max" "BUFFER=belows" "shuffles=false"}}
{{include "across_lanes.wgsl" "ACROSS=mostAbove" "JOIN=max" "BUFFER=aboves" "shuffles=false"}}
fn reachOfAll(own: vec2f, lane: u32) -> vec2f { return vec2(mostBelow(own.x, lane), mostAbove(own.y, lane)); }
