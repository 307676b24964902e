// Rounds A to int8 for int8.wgsl, in blocks of roundedSteps values whose largest becomes 127.
// A workgroup loads a span of one row, as neighbouring fours, and a thread then rounds each block of it.

{{include "input.wgsl" "workgroupSize=roundThreads"}}
const loadsA = (spanSteps / 4 + roundThreads - 1) / roundThreads;
const blockQuads = roundedSteps / 4;
const spanBlocks = spanSteps / roundedSteps;
const SMALLEST_TOP = 0x1p-118f; // keeps the scale a normal number

alias RowParts = array<vec4f, loadsA>;

// The odd pitch spreads the blocks over the banks.
var<workgroup> span: array<array<vec4f, blockQuads + 1>, spanBlocks>;

// Sizes are compared as bits, so that a NaN is the largest, and reaches the outputs through the scale.
fn topOf(block: u32) -> f32 {
  var tops = vec4(bitcast<u32>(SMALLEST_TOP));
  @unroll for (var q = 0u; q < blockQuads; q++) { tops = max(tops, bitcast<vec4u>(span[block][q]) & vec4(0x7fffffff)); }
  return bitcast<f32>(max(max(tops.x, tops.y), max(tops.z, tops.w)));
}

// The values go in the order in which byteWeights gives the codes, but with neighbouring words swapped.
// The two operands of a product then lie in an even and an odd register, which an NVIDIA GPU reads at once.
fn roundSixteen(block: u32, sixteen: u32, factor: f32) -> vec4u {
  const planes = 8 / bits;
  var words = vec4u();
  @unroll for (var w = 0u; w < 4; w++) {
    var four = vec4f();
    @unroll for (var byte = 0u; byte < 4; byte++) {
      const k = (w / planes * 4 + byte) * planes + w % planes;
      four[byte] = span[block][4 * sixteen + k / 4][k % 4];
    }
    words[w ^ 1] = pack4x8snorm(four * factor);
  }
  return words;
}

fn roundBlock(m: u32, block: u32, inRow: u32) {
  let top = topOf(block);
  var total = 0;
  @unroll for (var s = 0u; s < roundedSteps / 16; s++) {
    let words = roundSixteen(block, s, 1 / top);
    rounded[(m * paddedK + inRow * roundedSteps) / 16 + s] = words;
    @unroll for (var w = 0u; w < 4; w++) { total += dot4I8Packed(words[w], 0x01010101); }
  }
  // Two bits are left free, so that its product with int8.wgsl's ORIGIN is exact.
  let scale = bitcast<f32>(bitcast<u32>(top / 127) & ~3u);
  store_roundedScales(inRow * scaleKinds * paddedM + m, scale);
  @fold if (scaleKinds == 2) { store_roundedScales((inRow * 2 + 1) * paddedM + m, scale * f32(total)); }
}

@compute @workgroup_size(roundThreads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) >= groupCount) { return; }
  let m = groupIndex(group) / spans;
  let first = groupIndex(group) % spans * spanSteps;
  let inA = min(m, M - 1);
  var row = RowParts();
  @unroll for (var i = 0u; i < loadsA; i++) {
    row[i] = activations(inA, first + 4 * (lane + i * roundThreads), (spans - 1) * spanSteps + 4 * (i + 1) * roundThreads > K);
  }
  @fold if (transformsRow) { row = transformRow(row, inA, lane, m < M); }
  @unroll for (var i = 0u; i < loadsA; i++) {
    let quad = lane + i * roundThreads;
    if (quad < spanSteps / 4) { span[quad / blockQuads][quad % blockQuads] = row[i]; }
  }
  workgroupBarrier();
  @unroll for (var i = 0u; i < spanBlocks; i += roundThreads) {
    let inRow = first / roundedSteps + i + lane;
    if (i + lane < spanBlocks && inRow < paddedK / roundedSteps) { roundBlock(m, i + lane, inRow); }
  }
}
