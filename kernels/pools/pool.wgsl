{{include "window.wgsl"}}
// What the taps of a window have met so far.
struct Pool { top: f32, sum: f32, magnitude: f32, count: f32 }

const emptyPool = Pool(lowest, 0, 0, 0);

// Adds a tap of output element i.
fn addTap(pool: Pool, i: u32, tap: u32) -> Pool {
  const paddedExtent = padding + inputExtent + vec3u(padsAfter[0], padsAfter[1], padsAfter[2]);
  let source = sourceOf(i / outPixels * inPixels, pixelAt(i), tapAt(tap));
  let value = select(select(f32(lowest), 0, averages), load_x(source.place), source.inside);
  let counts = select(source.inside, all(paddedPlace(pixelAt(i), tapAt(tap)) < paddedExtent), countsPadding);
  return Pool(max(pool.top, value), pool.sum + value, pool.magnitude + abs(value), pool.count + f32(counts));
}

fn resultOf(pool: Pool) -> f32 { return select(pool.top, pool.sum / max(pool.count, 1), averages); }
