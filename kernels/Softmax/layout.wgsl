// The least float32 stands in for minus infinity, which WGSL cannot spell.
const LOWEST = -0x1.fffffep127f;

fn flatten(row: u32, column: u32) -> u32 { return (row / inner * width + column) * inner + row % inner; }
