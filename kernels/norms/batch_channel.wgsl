struct Channel { average: f32, factor: f32, offset: f32 }

// The channel of element i.
fn channelOf(i: u32) -> Channel {
  let c = i / inner % channels;
  return Channel(load_inputMean(c), load_scale(c) * inverseSqrt(load_inputVar(c) + epsilon), load_shift(c));
}
