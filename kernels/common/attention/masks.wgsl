// A key that a query does not see has the score UNSEEN. A finite mask counts down to LEAST_BIAS, so a query
// whose top score is below NONE_SEEN sees no key at all.
const LEAST_BIAS = -1e30;
const NONE_SEEN = -1.5e30;
const UNSEEN = -2e30;

// Goes by the bits, since compilers take floats to be finite.
fn biasFrom(mask: f32) -> f32 { return select(max(mask, LEAST_BIAS), UNSEEN, bitcast<u32>(mask) == 0xff800000u); }

// Where a row of a tensor begins, given its steps along batches, heads and tokens.
fn rowStart(steps: vec3u, batch: u32, head: u32, token: u32) -> u32 { return dot(steps, vec3(batch, head, token)); }
