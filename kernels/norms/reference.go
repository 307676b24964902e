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
	mean       op.Element // 0 unless the row is centred
	inverseRMS float64
	slack      float64 // the relative error of inverseRMS
}

func (c *call) reference(in op.Inputs, output string) func(int) op.Element {
	sum := c.sum(in)
	if output == "residualT" {
		return sum
	}
	rowAt := op.Remember(func(n int) row { return c.measure(sum, n*c.width) })
	switch output {
	case "mean":
		return func(n int) op.Element { return rowAt(n).mean }
	case "invStdDev":
		return func(n int) op.Element {
			r := rowAt(n)
			return op.Element{Value: r.inverseRMS, Slack: r.slack * r.inverseRMS}
		}
	}
	scale, shift := in(c.scale.Name), func(int) float64 { return 0 }
	if c.shift != nil {
		values := in(c.shift.Name)
		shift = func(i int) float64 { return values.At(c.walk.Offset(1, i)) }
	}
	return func(i int) op.Element {
		r := rowAt(i / c.width)
		x, factor := c.deviation(sum(i), r.mean), r.inverseRMS*scale.At(c.walk.Offset(0, i))
		return op.Element{Value: x.Value*factor + shift(i), Slack: (x.Slack + r.slack*math.Abs(x.Value)) * math.Abs(factor)}
	}
}

// deviation takes the mean away, with its error and one more rounding.
func (c *call) deviation(x, mean op.Element) op.Element {
	if !c.centred {
		return x
	}
	value := x.Value - mean.Value
	return op.Element{Value: value, Slack: x.Slack + mean.Slack + op.SingleRounding*math.Abs(value)}
}

// mean has the bound of a sum, what its terms bring along, and 6 roundings for the quotient.
func (c *call) mean(sum func(int) op.Element, first int) op.Element {
	var total op.Sum
	inherited := 0.0
	for i := first; i < first+c.width; i++ {
		x := sum(i)
		total.Add(x.Value)
		inherited += x.Slack
	}
	slack := total.Element(c.width).Slack + inherited + 6*op.SingleRounding*math.Abs(total.Value)
	return op.Element{Value: total.Value / float64(c.width), Slack: slack / float64(c.width)}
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
	var mean op.Element
	if c.centred {
		mean = c.mean(sum, first)
	}
	var squares op.Sum
	inherited := 0.0
	for i := first; i < first+c.width; i++ {
		x := c.deviation(sum(i), mean)
		squares.Add(x.Value * x.Value)
		inherited += 2*math.Abs(x.Value)*x.Slack + mean.Slack*mean.Slack
	}
	total := squares.Value + float64(c.width)*c.epsilon
	return row{
		mean:       mean,
		inverseRMS: 1 / math.Sqrt(total/float64(c.width)),
		slack:      (squares.Element(c.width).Slack+inherited)/total/2 + roundings*op.SingleRounding,
	}
}
