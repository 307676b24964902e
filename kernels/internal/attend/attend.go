// Package attend is the softmax of one query over its keys, with the error bound that all attentions share.
package attend

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/op"
)

// GroupQueryAttention's README.md derives the bound, and common/attention/plain_softmax.wgsl is its twin.

// tanhError is the absolute error that WGSL allows tanh.
const tanhError = 1e-5

// Vector is a query or a key, with its 2-norm and its 4-norm.
type Vector struct {
	values       []float64
	norm2, norm4 float64
}

// NewVector measures a query or a key.
func NewVector(values []float64) Vector {
	var squares, fourths float64
	for _, x := range values {
		squares, fourths = squares+x*x, fourths+x*x*x*x
	}
	return Vector{values, math.Sqrt(squares), math.Sqrt(math.Sqrt(fourths))}
}

// Key is a key as one query sees it.
type Key struct {
	score, weight float64
	// commonError bounds what may move all scores together: float32 arithmetic, and the drift of roundings to float16
	// that go one way. halfError is the size of what one such rounding of the query or the key adds at random.
	commonError, halfError float64
	Value                  []float32
}

// Scoring is how a call makes a score of a query and a key.
type Scoring struct {
	Scale, Softcap float64
	Float16        bool
}

// Score weighs a key. Drifts counts the conversions to float16 behind the score.
func (c Scoring) Score(query, key Vector, drifts, bias float64) Key {
	var k Key
	channels := key.values[:len(query.values)]
	for i, q := range query.values {
		k.score += q * channels[i]
	}
	k.score *= c.Scale
	k.commonError = (32+4*math.Sqrt(float64(len(channels))))*op.SingleRounding*math.Abs(c.Scale)*query.norm2*key.norm2 + tanhError*c.Softcap
	k.commonError += 8 * op.SingleRounding * math.Abs(bias)
	if c.Float16 {
		k.commonError += drifts * op.HalfRounding * math.Abs(k.score)
		k.halfError = op.HalfRounding / 2 * math.Abs(c.Scale) * query.norm4 * key.norm4
	}
	if c.Softcap > 0 {
		k.score = c.Softcap * math.Tanh(k.score/c.Softcap)
	}
	k.score += bias
	return k
}

// outOfReach is a distance below the top score at which a key has no weight, as when a bias masks it.
const outOfReach = 150

// Softmax is the weights that one query gives to the keys that it sees.
type Softmax struct {
	Keys    []Key
	Float16 bool
	// topWeight is the largest weight, and topError the most that a score which counts can be off.
	topWeight, topError float64
}

// Normalise turns the scores into weights.
func (s *Softmax) Normalise() {
	top, total := math.Inf(-1), 0.0
	for i := range s.Keys {
		top = max(top, s.Keys[i].score)
	}
	for i := range s.Keys {
		k := &s.Keys[i]
		k.weight = math.Exp(k.score - top)
		k.commonError += (16 + 4*(top-k.score)) * op.SingleRounding // exp's own
		total += k.weight
		if most := k.commonError + 6*k.halfError; top-k.score-most < outOfReach {
			s.topError = max(s.topError, most)
		}
	}
	s.topWeight = 1 / total
	for i := range s.Keys {
		s.Keys[i].weight *= s.topWeight
	}
}

// Channel gives one channel of the weighted mean of the values.
func (s *Softmax) Channel(channel int) op.Element {
	var mean, magnitude, squares, unweighted float64
	for i := range s.Keys {
		v := float64(s.Keys[i].Value[channel])
		term := s.Keys[i].weight * v
		mean, magnitude, squares, unweighted = mean+term, magnitude+math.Abs(term), squares+term*term, unweighted+math.Abs(v)
	}
	sums := op.Sum{Magnitude: magnitude + math.Abs(mean)} // the dividend's and the divisor's
	slack := sums.Element(len(s.Keys)).Slack + s.scoreSlack(channel, mean)
	if s.Float16 { // weights may be rounded, and the least are then subnormal
		slack += op.HalfRounding*(math.Abs(mean)+min(magnitude, 4*math.Sqrt(squares))) + 0x1p-24*s.topWeight*unweighted
	}
	return op.Element{Value: mean, Slack: slack}
}

// scoreSlack bounds how far the errors of the scores move the mean. Each pulls it toward its key's value.
func (s *Softmax) scoreSlack(channel int, mean float64) float64 {
	var together, squares, farthest float64
	for i := range s.Keys {
		k := &s.Keys[i]
		distance := math.Abs(float64(k.Value[channel]) - mean)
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

// Scale reads the factor of a product of a query and a key. None, or 0, stands for the usual one.
func Scale(b *op.Binder, channels int) float64 {
	return cmp.Or(b.Float32("scale"), 1/math.Sqrt(float64(channels)))
}
