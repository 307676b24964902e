// A thread takes four pairs of one token, looks their angles up once, and
// rotates them in several heads with wide loads and stores. The heads' loads
// are issued first, so they overlap the two dependent loads of the look-up.
// Under partial rotation, further threads copy the rest of each head.

{{include "streams.wgsl"}}
// Four pairs as they lie in memory: each pair's channels side by side if interleaved, or else one in each half.
struct Pairs { low: vec4f, high: vec4f }

fn rotate(p: Pairs, c: vec4f, s: vec4f, inRange: vec4<bool>) -> Pairs {
  let a = select(p.low, vec4(p.low.xz, p.high.xz), interleaved);
  let b = select(p.high, vec4(p.low.yw, p.high.yw), interleaved);
  let first = select(a, a * c - b * s, inRange);
  let second = select(b, b * c + a * s, inRange);
  if (interleaved) { return Pairs(vec4(first.x, second.x, first.y, second.y), vec4(first.z, second.z, first.w, second.w)); }
  return Pairs(first, second);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  if (!noneSpare && thread >= threads) { return; }
  let pair = thread % lanes * 4;
  let head = thread / lanes % headGroups * headsPerThread;
  let token = thread / (lanes * headGroups);
  let start = token / S * (heads * S * D) + token % S * tokenStride + head * headStride;
  if (2 * pairs < D && pair >= pairs) {
    for (var h = 0u; h < min(headsPerThread, heads - head); h++) {
      let i = start + h * headStride + pairs + pair;
      store4_y(i, load4_x(i));
    }
    return;
  }

  const distance = select(pairs, 4, interleaved);
  let first = start + pair * select(1u, 2u, interleaved);
  let p = vec4(position(pair, token), position(pair + 1, token), position(pair + 2, token), position(pair + 3, token));
  var loaded: array<Pairs, headsPerThread>;
  @unroll for (var h = 0u; h < headsPerThread; h++) {
    loaded[h] = Pairs(load4_x(first + h * headStride), load4_x(first + h * headStride + distance));
  }
  let inRange = p < vec4(rows);
  let at = select(vec4u(), p, inRange) * pairs + pair + vec4u(0, 1, 2, 3);
  let c = scale * vec4(load_cos(at.x), load_cos(at.y), load_cos(at.z), load_cos(at.w));
  let s = scale * vec4(load_sin(at.x), load_sin(at.y), load_sin(at.z), load_sin(at.w));
  @unroll for (var h = 0u; h < headsPerThread; h++) {
    if (heads % headsPerThread == 0 || head + h < heads) {
      let rotated = rotate(loaded[h], c, s, inRange);
      store4_y(first + h * headStride, rotated.low);
      store4_y(first + h * headStride + distance, rotated.high);
    }
  }
}
