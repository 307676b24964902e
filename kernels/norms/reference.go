package norms

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// roundings covers the mean, epsilon, a root and a quotient at WGSL's 4.5 and 2.5 ulps, and the scale.
const roundings = 20

// row is what the elements of a row share.
type row struct {
	inverseRMS float64
	slack      float64 // the relative error of inverseRMS
}

func (c *call) reference(in op.Inputs, output string) func(int) op.Element {
	sum := c.sum(in)
	if output == "residualT" {
		return sum
	}
	scale, rows := in(c.scale), map[int]row{}
	return func(i int) op.Element {
		r, known := rows[i/c.width]
		if !known {
			r = c.measure(sum, i-i%c.width)
			rows[i/c.width] = r
		}
		x, factor := sum(i), r.inverseRMS*scale.At(c.walk.Offset(0, i))
		return op.Element{Value: x.Value * factor, Slack: (x.Slack + r.slack*math.Abs(x.Value)) * math.Abs(factor)}
	}
}

// sum gives the elements that are normalised. Each addition rounds once.
func (c *call) sum(in op.Inputs) func(int) op.Element {
	readers, counts := make([]*gen.Reader, len(c.addends)), make([]int, len(c.addends))
	for k, t := range c.addends {
		readers[k], counts[k] = in(t.Name), t.Count()
	}
	return func(i int) op.Element {
		var s op.Sum
		for k, reader := range readers {
			s.Add(reader.At(i % counts[k]))
		}
		return op.Element{Value: s.Value, Slack: float64(len(readers)-1) * op.SingleRounding * s.Magnitude}
	}
}

// measure bounds the sum of squares as any sum, plus what its terms bring along. The root halves that error.
func (c *call) measure(sum func(int) op.Element, first int) row {
	var squares op.Sum
	inherited := 0.0
	for i := first; i < first+c.width; i++ {
		x := sum(i)
		squares.Add(x.Value * x.Value)
		inherited += 2 * math.Abs(x.Value) * x.Slack
	}
	total := squares.Value + float64(c.width)*c.epsilon
	return row{
		inverseRMS: 1 / math.Sqrt(total/float64(c.width)),
		slack:      (squares.Element(c.width).Slack+inherited)/total/2 + roundings*op.SingleRounding,
	}
}
