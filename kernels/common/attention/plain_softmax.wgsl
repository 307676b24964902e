// The softmax of one query, by a workgroup of `run` threads. They score a run of keys, one each, and then
// add up the run's values, four channels each. A second pass over the keys gives the error bound.
// The including shader defines Head, with its `first` key and their `end`, and queryAt, keyAt, valueAt, biasOf and driftsOf.

{{include "bound.wgsl"}}
{{include "softcap.wgsl"}}
// A score, and its errors as attend.go has them.
struct Score { value: f32, commonError: f32, halfError: f32 }
var<workgroup> scores: array<Score, run>;

fn score(head: Head, position: u32) -> Score {
  var products = vec4f();
  var squares = vec2f();
  var fourths = vec2f();
  for (var first = 0u; first < D; first += 32) { // lavapipe ends loops after 65,535 turns
    @unroll for (var i = 0u; i < 32; i += 4) {
      if (first + i < D) {
        let q = queryAt(head, first + i);
        let k = keyAt(head, position, first + i);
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
  if (float16) { commonError += driftsOf(head, position) * HALF_ROUNDING * abs(product); }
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
        runSum += weight * valueAt(head, first + i, channel);
      }
    }
    let kept = select(exp(before - top), 1, before == top);
    total = total * kept + runTotal;
    sum = sum * kept + runSum;
  }
  return Softmax(top, total, sum / total);
}

const OUT_OF_REACH = 150;

// The twin of Softmax.Channel in internal/attend.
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
        let value = valueAt(head, first + i, channel);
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
