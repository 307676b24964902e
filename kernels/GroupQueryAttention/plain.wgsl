// A workgroup for each head of the output. Its threads score a run of keys, one each, and then
// add up the run's values, four channels each. A second pass over the keys gives the error bound.

{{include "bound.wgsl"}}
{{include "lengths.wgsl"}}
{{include "softcap.wgsl"}}
{{include "plain_quad.wgsl" "QUAD=queryQuad" "LOAD=load_queries" "LOAD4=load4_queries"}}
{{include "plain_quad.wgsl" "QUAD=keyQuad" "LOAD=load_presentKeyT" "LOAD4=load4_presentKeyT"}}
{{include "plain_quad.wgsl" "QUAD=valueQuad" "LOAD=load_presentValueT" "LOAD4=load4_presentValueT"}}

// A score, and its errors as bound.go has them.
struct Score { value: f32, commonError: f32, halfError: f32 }
var<workgroup> scores: array<Score, run>;

// The starts of a query, of its head of the cache and of its row of the bias; the keys that it sees, and the first new one.
struct Head { query: u32, cache: u32, bias: u32, first: u32, end: u32, firstNew: u32 }

// A mask may be infinite, and is held to what arithmetic can take.
fn biasOf(head: Head, position: u32) -> f32 { return {{if .hasBias}}max(load_attentionBiasT(head.bias + position), -1e30){{else}}0{{end}}; }

fn score(head: Head, position: u32) -> Score {
  var products = vec4f();
  var squares = vec2f();
  var fourths = vec2f();
  for (var first = 0u; first < D; first += 32) { // lavapipe ends loops after 65,535 turns
    @unroll for (var i = 0u; i < 32; i += 4) {
      if (first + i < D) {
        let q = queryQuad(head.query, first + i);
        let k = keyQuad(head.cache + position * D, first + i);
        products += q * k;
        squares += vec2(dot(q, q), dot(k, k));
        if (float16) { fourths += vec2(dot(q * q, q * q), dot(k * k, k * k)); }
      }
    }
  }
  let norm2 = sqrt(squares);
  let norm4 = sqrt(sqrt(fourths));
  const TANH_ERROR = 1e-5;
  let product = scale * dot(products, vec4(1));
  let bias = biasOf(head, position);
  var commonError = ((32 + 4 * sqrt(D)) * abs(scale) * norm2.x * norm2.y + 8 * abs(bias)) * SINGLE_ROUNDING + TANH_ERROR * softcap;
  let drifts = select(1f, 2f, position >= head.firstNew && (pairs > 0 || normed)) * select(1f, 2f, normed);
  if (float16) { commonError += drifts * HALF_ROUNDING * abs(product); }
  return Score(capped(vec4(product), softcap).x + bias, commonError, HALF_ROUNDING / 2 * abs(scale) * norm4.x * norm4.y);
}

// Scores the run of keys from `first` on. Past the end, the last key repeats.
fn scoreRun(head: Head, first: u32, thread: u32) {
  workgroupBarrier();
  scores[thread] = score(head, min(first + thread, head.end - 1));
  workgroupBarrier();
}

// The largest score, the sum of exp(score - top), and the weighted mean of the values.
struct Softmax { top: f32, total: f32, mean: vec4f }

fn softmax(head: Head, channel: u32, thread: u32) -> Softmax {
  var top = -3e38;
  var total = 0.0;
  var sum = vec4f();
  for (var first = head.first; first < head.end; first += run) {
    scoreRun(head, first, thread);
    let before = top;
    @unroll for (var i = 0u; i < run; i++) { top = max(top, scores[i].value); }
    var runTotal = 0.0;
    var runSum = vec4f();
    @unroll for (var i = 0u; i < run; i++) {
      if (first + i < head.end) {
        let weight = exp(scores[i].value - top);
        runTotal += weight;
        runSum += weight * valueQuad(head.cache + (first + i) * D, channel);
      }
    }
    let kept = select(exp(before - top), 1, before == top);
    total = total * kept + runTotal;
    sum = sum * kept + runSum;
  }
  return Softmax(top, total, sum / total);
}

const OUT_OF_REACH = 150;

// The twin of softmax.channel in bound.go.
fn errorBound(head: Head, s: Softmax, channel: u32, thread: u32) -> vec4f {
  var magnitude = vec4f();
  var squares = vec4f();
  var unweighted = vec4f();
  var together = vec4f();
  var pullSquares = vec4f();
  var farthest = vec4f();
  var topError = 0.0;
  for (var first = head.first; first < head.end; first += run) {
    scoreRun(head, first, thread);
    @unroll for (var i = 0u; i < run; i++) {
      if (first + i < head.end) {
        let key = scores[i];
        let weight = exp(key.value - s.top) / s.total;
        let commonError = key.commonError + (16 + 4 * (s.top - key.value)) * SINGLE_ROUNDING;
        let value = valueQuad(head.cache + (first + i) * D, channel);
        magnitude += weight * abs(value);
        squares += (weight * value) * (weight * value);
        unweighted += abs(value);
        let pull = weight * abs(value - s.mean);
        together += pull * (commonError + 2 * key.halfError);
        pullSquares += (pull * key.halfError) * (pull * key.halfError);
        farthest = max(farthest, abs(value - s.mean));
        let most = commonError + 6 * key.halfError;
        topError = max(topError, select(0, most, s.top - key.value - most < OUT_OF_REACH));
      }
    }
  }
  const MOST_ERROR = 40;
  let moved = (together + 4 * sqrt(pullSquares)) * exp(2 * min(topError, MOST_ERROR));
  var bound = sumBound(1, f32(head.end - head.first)) * (magnitude + abs(s.mean));
  bound += select(min(farthest, moved), farthest, topError > MOST_ERROR);
  if (float16) { bound += HALF_ROUNDING * (abs(s.mean) + min(magnitude, 4 * sqrt(squares))) + 0x1p-24 / s.total * unweighted; }
  return bound;
}

@compute @workgroup_size(run)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let outputHead = groupIndex(group) / slices;
  if (outputHead >= B * S * H) { return; }
  let batch = outputHead / (S * H);
  let position = pastTokens(batch) + outputHead / H % S;
  let cache = (batch * G + outputHead % H / groupHeads) * capacity * D;
  let bias = batch * biasBatchStride + outputHead % H * biasHeadStride + outputHead / H % S * biasTokenStride;
  let head = Head(outputHead * D, cache, bias, firstSeen(position), position + 1, pastTokens(batch));
  let channel = (groupIndex(group) % slices * run + thread) * 4;

  let s = softmax(head, channel, thread);
  let bound = errorBound(head, s, channel, thread);
  for (var i = 0u; i < 4 && channel + i < D; i++) {
    store_outputT(outputHead * D + channel + i, select(s.mean[i], 0, blind));
    store_bound_outputT(outputHead * D + channel + i, select(bound[i], EXACT, blind));
  }
}
