// placeOf(row, column) is where an element lies in x.
{{include "walk.wgsl" "OFFSET=rowOffset" "STRIDES=keptStrides" "dims=keptDims" "rank=keptRank"}}
{{include "walk.wgsl" "OFFSET=columnOffset" "STRIDES=reducedStrides" "dims=reducedDims" "rank=reducedRank"}}
fn placeOf(row: u32, column: u32) -> u32 { return rowOffset(row) + columnOffset(column); }
