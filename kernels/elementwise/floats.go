package elementwise

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

// settings are a row's attributes: its first two numbers in order, and Gelu's form.
type settings struct {
	alpha, beta float64
	approximate bool
}

// floats are the elements that a result is computed from. An operator with one input has it in a.
type floats struct {
	a, b float64
	settings
}

// The absolute errors that WGSL allows its functions. It has no erf, whose usual approximations get that of tanh.
const (
	tanhError = 1e-5
	logError  = 0x1p-21
	sineError = 0x1p-11
)

const (
	u = op.SingleRounding
	// geluError is for x/2 * (1 + curve). The 8 roundings cover the curve's argument, the sum and the products.
	geluError = (tanhError + 8*u) / 2
)

// bound is how far a float result y may be off before it is rounded. float_bound.wgsl is its twin.
type bound struct {
	// absolute is in units of 1, and perInput in units of |a| + |b|.
	absolute, perInput float64
	// The relative error is ulps + ulpsPerB * |b| + ulpsPerLog * |ln |y||, in ulps of float32.
	ulps, ulpsPerB, ulpsPerLog float64
	// ofSigmoid adds exp's 3 + 2|x| ulps, in proportion to exp's share of the divisor.
	ofSigmoid bool
	exact     bool
}

func (b bound) element(v floats, y float64) op.Element {
	const (
		leastNormal = 0x1p-126
		vanishing   = 200 // beyond this a sigmoid is 0 or 1 in float32
	)
	if b.exact || math.IsNaN(y) || math.IsInf(y, 0) {
		return op.Element{Value: y, Exact: b.exact}
	}
	// An infinite input can give a finite result, whose bound must be a number.
	sizeA, sizeB := min(math.Abs(v.a), math.MaxFloat32), min(math.Abs(v.b), math.MaxFloat32)
	ulps := b.ulps + b.ulpsPerB*sizeB
	if b.ulpsPerLog > 0 {
		ulps += b.ulpsPerLog * math.Abs(math.Log(max(math.Abs(y), leastNormal)))
	}
	if b.ofSigmoid {
		ulps += (3 + 2*min(sizeA, vanishing)) * (1 - y)
	}
	return op.Element{Value: y, Slack: b.absolute + b.perInput*(sizeA+sizeB) + ulps*2*u*math.Abs(y)}
}

// terms lists the bound for shaders.
func (b bound) terms() formula.Value {
	terms := []float64{b.absolute, b.perInput, b.ulps, b.ulpsPerB, b.ulpsPerLog, float64(flag(b.ofSigmoid)), float64(flag(b.exact))}
	return formula.ListOf(terms, formula.Num)
}

func of(function func(float64) float64) func(floats) float64 {
	return func(v floats) float64 { return function(v.a) }
}

func ifNegative(x, instead float64) float64 {
	if x < 0 {
		return instead
	}
	return x
}

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func saturate(x float64) float64 { return min(max(x, 0), 1) }

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func gelu(x float64, approximate bool) float64 {
	if approximate {
		return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
	}
	return x / 2 * (1 + math.Erf(x/math.Sqrt2))
}
