package op

import "math"

// These bounds have twins in kernels/common/bound.wgsl, which the plain
// variants use to bound large outputs on the GPU.

const (
	SingleRounding = 0x1p-24 // relative error of rounding to float32
	// HalfRounding is the relative error of a conversion to float16, which WGSL lets round either way. Direct3D rounds toward zero.
	HalfRounding = 0x1p-10
)

// Sum adds terms in float64, and keeps what their error bound needs.
type Sum struct {
	Value     float64
	Magnitude float64 // the sum of the terms' absolute values
	squares   float64
}

// Add adds a term.
func (s *Sum) Add(term float64) {
	s.Value += term
	s.Magnitude += math.Abs(term)
	s.squares += term * term
}

// Element bounds a float32 sum of n terms taken in any order. Rounding errors
// add like a random walk, hence the root; the 8 covers forming each term.
func (s *Sum) Element(n int) Element {
	return Element{Value: s.Value, Slack: (8 + 2*math.Sqrt(float64(n))) * SingleRounding * s.Magnitude}
}

// WorstCase is how many times the usual bound a sum of n terms can be off if all its roundings go one way.
func WorstCase(n int) float64 { return (8 + float64(n)) / (8 + 2*math.Sqrt(float64(n))) }

// HalfFactors bounds the effect of rounding one factor of each term to float16, perhaps twice. Rounding toward zero
// or away from it scales the whole sum, by half of HalfRounding each time. What is left has both signs, as when
// rounding to nearest, and for many terms stays far within eight deviations.
func (s *Sum) HalfFactors() float64 {
	return HalfRounding * min(2*s.Magnitude, math.Abs(s.Value)+4*math.Sqrt(s.squares))
}

// IfSubnormal is what a value loses if it is too small to be a normal float16, which WGSL lets a kernel flush.
func IfSubnormal(value float64) float64 {
	if size := math.Abs(value); size < 0x1p-14 {
		return size
	}
	return 0
}

// SiLU carries an element through z / (1 + exp(-z)), whose slope is below 1.1.
// WGSL allows exp an error of 3 + 2|z| ulps, which reaches the result in
// proportion to exp's share of the divisor; the sum and quotient add 3 more.
func SiLU(z Element) Element {
	value := z.Value / (1 + math.Exp(-z.Value))
	ulps := (3+2*math.Abs(z.Value))/(1+math.Exp(z.Value)) + 3
	return Element{Value: value, Slack: 1.1*z.Slack + ulps*2*SingleRounding*math.Abs(value)}
}
