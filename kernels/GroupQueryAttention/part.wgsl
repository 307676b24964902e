// Four channels of a softmax over some of the keys. Scores are in units of log(2), for exp2.
struct Part {
  sum: vec4f, // of weight * value
  top: f32,   // a key's weight is exp2(score - top)
  total: f32, // of the weights
}

const NO_TOP = -1e38; // while no key was seen

fn combine(a: Part, b: Part) -> Part {
  let top = max(a.top, b.top);
  let factors = exp2(vec2(a.top, b.top) - top);
  return Part(a.sum * factors.x + b.sum * factors.y, top, a.total * factors.x + b.total * factors.y);
}

// For each head of the output and each split, `parts` has the sums and then the top and the total.
const headQuads = D / 4;
fn partIndex(outputHead: u32, split: u32, quad: u32) -> u32 { return (outputHead * splits + split) * (headQuads + 2) + quad; }
