package resize

import (
	"math"

	"example.com/wgslbench/internal/op"
)

// tap is an input that an output reads.
type tap struct {
	place  int
	weight float64
}

func (c call) weightAt(distance float64) float64 {
	switch d, a := math.Abs(distance), c.cubicA; {
	case c.mode == "linear":
		return max(1-d, 0)
	case d <= 1:
		return ((a+2)*d-(a+3))*d*d + 1
	case d < 2:
		return a * (((d-5)*d+8)*d - 4)
	}
	return 0
}

// tapsAlong gives the span of an output along one axis, and how many roundings each weight may be off by:
// 48 for the cubic polynomial, and 8 of the place for a kernel that computes that in float32.
func (c call) tapsAlong(a axis, output int) (taps []tap, roundings float64) {
	scaled := output*a.slope + a.offset
	below, beyond := scaled/a.divisor-1, float64(scaled%a.divisor)/float64(a.divisor)
	if a.taps == 1 {
		return []tap{{min(max(below, 0), a.in-1), 1}}, 0
	}
	for step := -a.taps / 2; step <= a.taps/2; step++ {
		t := tap{min(max(below+step, 0), a.in-1), c.weightAt((float64(step) - beyond) * a.narrowing)}
		if c.excludesOutside && t.place != below+step {
			t.weight = 0
		}
		taps = append(taps, t)
	}
	return taps, 48 + 8*float64(below+2)
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, shape := in("x"), c.list(func(a axis) int { return a.out })
	return func(i int) op.Element {
		taps, roundings := []tap{{0, 1}}, 0.0
		for k, output := range shape.Coords(i) {
			own, ownRoundings := c.tapsAlong(c.axes[k], output)
			var joined []tap
			for _, outer := range taps {
				for _, t := range own {
					joined = append(joined, tap{outer.place*c.axes[k].in + t.place, outer.weight * t.weight})
				}
			}
			taps, roundings = joined, roundings+ownRoundings
		}
		if len(taps) == 1 {
			return op.CopyOf(x, taps[0].place)
		}
		var sum op.Sum
		var weights, magnitude float64
		for _, t := range taps {
			sum.Add(t.weight * x.At(t.place))
			weights += t.weight
			magnitude += math.Abs(x.At(t.place))
		}
		// An error in a weight reaches the sum, and the sum of weights that it is divided by.
		value := sum.Value / weights
		fromWeights := roundings * op.SingleRounding * (magnitude + float64(len(taps))*math.Abs(value))
		return op.Element{Value: value, Slack: (sum.Element(len(taps)).Slack + fromWeights) / weights}
	}
}
