// Indexing in either layout, for a tensor with the given number of steps.

struct Place { batch: u32, channel: u32, step: u32 }

fn locate(i: u32, steps: u32) -> Place {
  if (channelsLast) { return Place(i / (steps * C), i % C, i / C % steps); }
  return Place(i / (steps * C), i / steps % C, i % steps);
}

fn flatten(at: Place, steps: u32) -> u32 {
  if (channelsLast) { return (at.batch * steps + at.step) * C + at.channel; }
  return (at.batch * C + at.channel) * steps + at.step;
}

// Step i of the past state followed by the input.
fn history(batch: u32, channel: u32, i: u32) -> f32 {
  if (i >= P) { return load_inputT(flatten(Place(batch, channel, i - P), L)); }
  return {{if .hasState}}load_pastStateT(flatten(Place((slots - 1) * B + batch, channel, i), P)){{else}}0{{end}};
}
