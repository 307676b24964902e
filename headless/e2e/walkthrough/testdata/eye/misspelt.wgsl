{{range 3}}
// The repeated lines move all that follows.
{{end}}
{{include "part.wgsl"}}
@compute @workgroup_size(1)
fn main() { store_output(0, value()); }
