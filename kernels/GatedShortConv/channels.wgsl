// The input has its channels last, and so has the output, so nothing is transposed: a thread takes
// four channels of one token, and gates the K tokens of its window again as it reads them.
// The threads after those write the new state, four elements each.

const outputThreads = B * S * quads;

// A channel of the last group may lie past the end. It is read as the last one, and not written.
fn channelsFrom(first: u32) -> vec4u { return min(first + vec4u(0, 1, 2, 3), vec4(C - 1)); }

// The input's three parts are the gate before the filter, the gate after it, and the value.
fn part(batch: u32, token: u32, which: u32, channel: u32) -> vec4f {
  let first = ((batch * S + token) * 3 + which) * C;
  @fold if (C % 4 == 0) {
    return load4_inputT(first + channel);
  } else {
    let i = first + channelsFrom(channel);
    return vec4(load_inputT(i.x), load_inputT(i.y), load_inputT(i.z), load_inputT(i.w));
  }
}

// The history is the past state's P steps, and then the new tokens, gated.
fn history4(batch: u32, step: u32, channel: u32) -> vec4f {
  if (step >= P) { return part(batch, step - P, 0, channel) * part(batch, step - P, 2, channel); }
  let i = (batch * C + channelsFrom(channel)) * P + step;
  return vec4(load_pastStateT(i.x), load_pastStateT(i.y), load_pastStateT(i.z), load_pastStateT(i.w));
}

fn writeOutput(thread: u32) {
  let channel = thread % quads * 4;
  let token = thread / quads % S;
  let batch = thread / (quads * S);
  let channels = channelsFrom(channel);
  var sum = vec4f();
  @fold if (hasBias) { sum = vec4(load_biasT(channels.x), load_biasT(channels.y), load_biasT(channels.z), load_biasT(channels.w)); }
  @unroll for (var k = 0u; k < K; k++) {
    let i = channels * K + k;
    let taps = vec4(load_weightT(i.x), load_weightT(i.y), load_weightT(i.z), load_weightT(i.w));
    sum += taps * history4(batch, token + k + (P + 1 - K), channel);
  }
  let row = (batch * S + token) * C;
  store4Until_outputT(row + channel, sum * part(batch, token, 1, channel), row + C);
}

fn stateElement(i: u32) -> f32 {
  let step = i % P + S;
  if (step < P) { return load_pastStateT(i + S); }
  let first = (i / (C * P) * S + step - P) * 3 * C + i / P % C;
  return load_inputT(first) * load_inputT(first + 2 * C);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = groupIndex(group) * workgroupSize + lane;
  if (thread < outputThreads) {
    writeOutput(thread);
    return;
  }
  let first = (thread - outputThreads) * 4;
  let i = min(first + vec4u(0, 1, 2, 3), vec4(presentStateT_count - 1));
  store4Until_presentStateT(first, vec4(stateElement(i.x), stateElement(i.y), stateElement(i.z), stateElement(i.w)), presentStateT_count);
}
