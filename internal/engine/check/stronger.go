package check

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// dataGuess is contents on which a weak reference may show more.
type dataGuess struct {
	name   string
	floats gen.Spec
	// integers is for those that the case left open. Without a Kind, they stay in their range.
	integers gen.Spec
	// equal gives all inputs one seed.
	equal bool
}

func uniform(least, most float64) gen.Spec { return gen.Spec{Kind: gen.Uniform, Min: least, Max: most} }

var finiteBits = gen.Spec{Change: gen.Change{Kind: gen.FiniteBits}}

// towardFinite suits roots and logarithms, exponentials, and packed weights with float scales in them.
var towardFinite = []dataGuess{
	{name: "values between 0 and 1", floats: uniform(0.05, 0.95), integers: finiteBits},
	{name: "small values", floats: gen.Spec{Kind: gen.Normal, Scale: 0.01}, integers: finiteBits},
	{name: "values between 1 and 2", floats: uniform(1.05, 1.95), integers: finiteBits},
}

var towardVaried = []dataGuess{
	{name: "other random values", floats: gen.Any(tensor.Float32)},
	{name: "large values", floats: gen.Spec{Kind: gen.Normal, Scale: 30}},
	{name: "many equal values", floats: gen.Spec{Kind: gen.Whole, Min: -1, Max: 1}, integers: uniform(0, 2)},
	{name: "positive values", floats: uniform(0.5, 50)},
	{name: "negative values", floats: uniform(-50, -0.5)},
	{name: "equal inputs", floats: gen.Any(tensor.Float32), equal: true},
}

// towardBothBooleans suits tests for NaN, and reductions such as all and any.
var towardBothBooleans = []dataGuess{
	{name: "NaN and infinite values", floats: gen.Spec{Kind: gen.Cycle}},
	{name: "ones", floats: uniform(1, 1), integers: uniform(1, 1)},
	{name: "zeros", floats: uniform(0, 0), integers: uniform(0, 0)},
}

// StrongerData lists data to try, in order, when an output's reference is weak on the case's own: mostly not finite, or else too even.
func StrongerData(call *op.Call, output *casefile.Tensor, notFinite bool) (sets []DataSet) {
	guesses := towardVaried
	if notFinite {
		guesses = slices.Concat(towardFinite, towardVaried[:1])
	} else if output.DType == tensor.Bool {
		guesses = slices.Concat(towardVaried, towardBothBooleans)
	}
	for _, a := range guesses {
		seed := uint64(len(sets) + 1)
		other := withInputs(call, func(t *casefile.Tensor) *gen.Spec { return a.contents(call, t, seed) })
		if other != nil {
			other.Case.Extreme = true
			sets = append(sets, DataSet{Call: other, Name: a.name})
		}
	}
	return sets
}

// contents keeps to what the operator says is valid. Integers whose range only the case knows may be indices, and keep to that.
func (a dataGuess) contents(call *op.Call, t *casefile.Tensor, seed uint64) *gen.Spec {
	spec := *t.Data
	switch valid, narrowed := call.Valid[t.Name]; {
	case narrowed && t.DType.IsFloat():
		spec = valid
	case narrowed:
	case t.DType.IsFloat() && a.floats.Kind == gen.Cycle:
		return withNonFinite(t.DType)
	case t.DType.IsFloat():
		spec = a.floats
	case a.integers.Kind != "" && t.Open:
		spec = a.integers
	case spec.Kind == gen.Uniform && spec.Choices(t.DType) >= math.Ldexp(1, t.DType.Bits()): // packed data
		spec.Change = a.integers.Change
	}
	spec.Seed = seed << 32
	if !a.equal {
		spec.Seed |= gen.SeedFor(t.Name)
	}
	return &spec
}

func withNonFinite(t tensor.DType) *gen.Spec {
	values := []float64{math.NaN(), 1, math.Inf(1), 0, -2, math.Inf(-1), 0.5}
	element := gen.Elements(func(i int) uint64 { return t.Encode(values[i]) })
	return &gen.Spec{Kind: gen.Cycle, Packed: element.Pack(t, 0, len(values)), Period: len(values)}
}
