package linearattention

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// reference runs the recurrence in float64. No column of a state depends on another, so it runs one at a time.
// README.md derives the bound, and recurrence.wgsl has its twin.
type reference struct {
	*call
	query, key, value, past, decay, beta *gen.Reader
}

// column is one column of a state, after the tokens so far.
type column struct {
	state []float64
	// Together these bound the 2-norm of the state's error. Noise is the part that adds like a random walk.
	noise, drift float64
	outputs      []op.Element
}

// mostCachedElements keeps the columns that a reference holds to about 50 MB.
const mostCachedElements = 2 << 20

func (c *call) reference(in op.Inputs, output string) func(int) op.Element {
	r := &reference{c, in("query"), in("key"), in("value"), in("pastState"), in("decay"), in("beta")}
	columnAt := op.RememberUpTo(mostCachedElements/(c.D+c.T*c.readers), r.column)
	if output == "presentState" {
		return func(i int) op.Element {
			s := columnAt(i/(c.D*c.Dv)*c.Dv + i%c.Dv)
			return op.Element{Value: s.state[i/c.Dv%c.D], Slack: s.noise + s.drift}
		}
	}
	return func(i int) op.Element {
		head, token := i/c.Dv%(c.G*c.readers), i/(c.Dv*c.G*c.readers)
		state := token/c.T*c.G + head/c.readers
		return columnAt(state*c.Dv + i%c.Dv).outputs[token%c.T*c.readers+head%c.readers]
	}
}

// column runs all tokens. Columns are counted through all states of all batches.
func (r *reference) column(id int) *column {
	state, channel := id/r.Dv, id%r.Dv
	s, key := &column{state: make([]float64, r.D)}, make([]float64, r.D)
	for d := 0; d < r.D && r.past != nil; d++ {
		s.state[d] = r.past.At((state*r.D+d)*r.Dv + channel)
	}
	head := state % r.G
	for token := state / r.G * r.T; token < (state/r.G+1)*r.T; token++ {
		if r.gated {
			r.fade(s, token, head)
		}
		for d := range key {
			key[d] = r.key.At((token*r.keyHeads+head/(r.G/r.keyHeads))*r.D + d)
		}
		beta := 1.0
		if r.delta {
			beta = r.beta.At(token*r.betas + head%r.betas)
		}
		r.update(s, key, r.value.At((token*r.G+head)*r.Dv+channel), beta)
		for reader := range r.readers {
			s.outputs = append(s.outputs, r.read(s, (token*r.H+head*r.H/r.G+reader)*r.D))
		}
	}
	return s
}

func length(v []float64) float64 {
	squares := 0.0
	for _, x := range v {
		squares += x * x
	}
	return math.Sqrt(squares)
}

// sumError is the relative bound of a sum along a key.
func (c *call) sumError() float64 { return (&op.Sum{Magnitude: 1}).Element(c.D).Slack }

func (r *reference) fade(s *column, token, head int) {
	own := r.decays / r.G
	var factor, most, squares float64
	for d := range s.state {
		decay := r.decay.At(token*r.decays + head*own + d%own)
		if d < own {
			factor = math.Exp(decay)
		}
		s.state[d] *= factor
		expError := (8 + 4*min(math.Abs(decay), 100)) * op.SingleRounding * s.state[d]
		most, squares = max(most, factor), squares+expError*expError
	}
	s.noise, s.drift = s.noise*most, s.drift*most+math.Sqrt(squares)
}

func (r *reference) update(s *column, key []float64, value, beta float64) {
	keyLength, before := length(key), length(s.state)
	var recalled op.Sum
	growth := 1.0
	if r.delta {
		for d, k := range key {
			recalled.Add(k * s.state[d])
		}
		growth = max(1, math.Abs(1-beta*keyLength*keyLength))
	}
	for d, k := range key {
		s.state[d] += k * beta * (value - recalled.Value)
	}
	added := 8*op.SingleRounding*before + r.sumError()*math.Abs(beta)*keyLength*(math.Abs(value)+recalled.Magnitude)
	s.noise, s.drift = math.Hypot(growth*s.noise, added), growth*s.drift
}

func (r *reference) read(s *column, start int) op.Element {
	var sum op.Sum
	squares := 0.0
	for d, x := range s.state {
		q := r.scale * r.query.At(start+d)
		sum.Add(q * x)
		squares += q * q
	}
	e := sum.Element(r.D)
	e.Slack += math.Sqrt(squares) * (s.noise + s.drift)
	return e
}
