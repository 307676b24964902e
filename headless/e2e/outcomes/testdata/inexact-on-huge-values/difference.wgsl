// The factor stands for an inexact twiddle. Where the terms cancel, no relative tolerance covers its error.
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) i: u32) { store_y(i, factor * load_x(i) - load_x(0)); }
