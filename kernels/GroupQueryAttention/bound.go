package attention

import (
	"math"

	"example.com/wgslbench/internal/op"
)

// README.md derives these bounds. plain_keys.wgsl and plain.wgsl have their twins.

// tanhError is the absolute error that WGSL allows tanh.
const tanhError = 1e-5

// keySlack bounds a channel of a new key whose one or two terms have the given magnitude.
func (c *call) keySlack(magnitude float64) float64 {
	terms := op.Sum{Magnitude: magnitude}
	slack := terms.Element(2).Slack
	if c.normed {
		slack += terms.Element(c.D).Slack
	}
	if c.normed && c.float16 {
		slack += 2*op.HalfRounding*magnitude + 0x1p-23
	}
	return slack
}

// vector is a query or a key, with its 2-norm and its 4-norm.
type vector struct {
	values       []float64
	norm2, norm4 float64
}

func newVector(values []float64) vector {
	var squares, fourths float64
	for _, x := range values {
		squares, fourths = squares+x*x, fourths+x*x*x*x
	}
	return vector{values, math.Sqrt(squares), math.Sqrt(math.Sqrt(fourths))}
}

// weightedKey is a key as one query sees it.
type weightedKey struct {
	score, weight float64
	// commonError bounds what may move all scores together: float32 arithmetic, and the drift of roundings to float16
	// that go one way. halfError is the size of what one such rounding of the query or the key adds at random.
	commonError, halfError float64
	value                  []float32
}

// drifts counts the conversions to float16 behind a score, each of which may scale it by op.HalfRounding.
// A past key has none. The two that a norm may add count as one, which is their mean.
func (c *call) drifts(isNew bool) float64 {
	drifts := 1.0
	if isNew && (c.pairs > 0 || c.normed) {
		drifts++
	}
	if c.normed {
		drifts *= 2
	}
	return drifts
}

func (c *call) score(query, key vector, isNew bool, bias float64) weightedKey {
	var k weightedKey
	channels := key.values[:len(query.values)]
	for i, q := range query.values {
		k.score += q * channels[i]
	}
	k.score *= c.scale
	k.commonError = (32+4*math.Sqrt(float64(c.D)))*op.SingleRounding*math.Abs(c.scale)*query.norm2*key.norm2 + tanhError*c.softcap
	k.commonError += 8 * op.SingleRounding * math.Abs(bias)
	if c.float16 {
		k.commonError += c.drifts(isNew) * op.HalfRounding * math.Abs(k.score)
		k.halfError = op.HalfRounding / 2 * math.Abs(c.scale) * query.norm4 * key.norm4
	}
	if c.softcap > 0 {
		k.score = c.softcap * math.Tanh(k.score/c.softcap)
	}
	k.score += bias
	return k
}

// outOfReach is a distance below the top score at which a key has no weight, as when a bias masks it.
const outOfReach = 150

// softmax is the weights that one query gives to the keys that it sees.
type softmax struct {
	keys    []weightedKey
	float16 bool
	// topWeight is the largest weight, and topError the most that a score which counts can be off.
	topWeight, topError float64
}

func (s *softmax) normalise() {
	top, total := math.Inf(-1), 0.0
	for i := range s.keys {
		top = max(top, s.keys[i].score)
	}
	for i := range s.keys {
		k := &s.keys[i]
		k.weight = math.Exp(k.score - top)
		k.commonError += (16 + 4*(top-k.score)) * op.SingleRounding // exp's own
		total += k.weight
		if most := k.commonError + 6*k.halfError; top-k.score-most < outOfReach {
			s.topError = max(s.topError, most)
		}
	}
	s.topWeight = 1 / total
	for i := range s.keys {
		s.keys[i].weight *= s.topWeight
	}
}

// channel gives one channel of the weighted mean of the values.
func (s *softmax) channel(channel int) op.Element {
	var mean, magnitude, squares, unweighted float64
	for i := range s.keys {
		v := float64(s.keys[i].value[channel])
		term := s.keys[i].weight * v
		mean, magnitude, squares, unweighted = mean+term, magnitude+math.Abs(term), squares+term*term, unweighted+math.Abs(v)
	}
	sums := op.Sum{Magnitude: magnitude + math.Abs(mean)} // the dividend's and the divisor's
	slack := sums.Element(len(s.keys)).Slack + s.scoreSlack(channel, mean)
	if s.float16 { // weights may be rounded, and the least are then subnormal
		slack += op.HalfRounding*(math.Abs(mean)+min(magnitude, 4*math.Sqrt(squares))) + 0x1p-24*s.topWeight*unweighted
	}
	return op.Element{Value: mean, Slack: slack}
}

// scoreSlack bounds how far the errors of the scores move the mean. Each pulls it toward its key's value.
func (s *softmax) scoreSlack(channel int, mean float64) float64 {
	var together, squares, farthest float64
	for i := range s.keys {
		k := &s.keys[i]
		distance := math.Abs(float64(k.value[channel]) - mean)
		pull := k.weight * distance
		together += pull * (k.commonError + 2*k.halfError)
		squares += pull * k.halfError * pull * k.halfError
		if distance > farthest {
			farthest = distance
		}
	}
	const mostError = 40 // beyond it, weights that underflow in float32 could matter
	if s.topError > mostError {
		return farthest
	}
	return min(farthest, (together+4*math.Sqrt(squares))*math.Exp(2*s.topError))
}
