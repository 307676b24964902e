// The inputs that an output mixes. It is the twin of reference.go. Places are found in integers, and so are exact.

fn weightAt(distance: f32) -> f32 {
  let d = abs(distance);
  if (!cubic) { return max(1 - d, 0); }
  return select(select(0, cubicA * (((d - 5) * d + 8) * d - 4), d < 2), ((cubicA + 2) * d - (cubicA + 3)) * d * d + 1, d <= 1);
}

// `roundings` is how many the weight may be off by.
struct Tap { place: u32, weight: f32, roundings: f32 }

// Tap n of output element i. Along each axis that mixes inputs, EXTRA more come before those that have a weight.
fn tapOf(i: u32, n: u32) -> Tap {
  var tap = Tap(0, 1, 0);
  var outerElement = i;
  var outerTap = n;
  var pitch = 1u;
  @unroll for (var axis = rank - 1; axis >= 0; axis--) {
    const span = taps[axis] + select(EXTRA, 0, taps[axis] == 1);
    let scaled = outerElement % outputSize[axis] * slopes[axis] + offsets[axis];
    let below = i32(scaled / divisors[axis]) - 1;
    let step = taps[axis] / 2 - i32(outerTap % u32(span));
    let place = clamp(below + step, 0, inputSize[axis] - 1);
    if (span > 1) {
      let beyond = f32(scaled % divisors[axis]) / divisors[axis];
      tap.weight *= select(weightAt((f32(step) - beyond) * narrowing[axis]), 0, excludesOutside && place != below + step);
      tap.roundings += 48 + 8 * f32(below + 2);
    }
    tap.place += u32(place) * pitch;
    pitch *= inputSize[axis];
    outerElement /= outputSize[axis];
    outerTap /= u32(span);
  }
  return tap;
}
