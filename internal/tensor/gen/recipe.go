package gen

import (
	_ "embed"
	"math"
	"math/bits"

	"example.com/wgslbench/internal/tensor"
)

// Shader defines `fn generatedWord(recipe: Recipe, w: u32) -> u32`, the twin of Recipe.Element.
//
//go:embed recipe.wgsl
var Shader string

// Recipe is a generator in the integer form that both Go and the shader run.
// The field order is the shader's.
type Recipe struct {
	Method   uint32
	Bits     uint32 // width of an element, at most 32
	Key      uint32 // the mixed seed, or linearMod's step
	Base     uint32 // least value, as a two's complement integer
	Span     uint32 // number of values; 0 stands for 2^32
	Exponent int32  // a float is its integer value times 2^Exponent
	Sparsity uint32
}

const (
	methodInteger = iota
	methodUniformFloat
	methodNormalFloat
	methodLinearMod
	methodBlocks
	methodCancelling // Base is the large value's bits, and Span the small one's
)

// These have a bit for each place in the period of Cancelling.
const cancellingPeriod, cancellingLarge, cancellingNegative = 13, 0b0_0101_0101_0101, 0b0_0001_0100_0100

// Words lays the recipe out for a uniform buffer.
func (r Recipe) Words() []uint32 {
	return []uint32{r.Method, r.Bits, r.Key, r.Base, r.Span, uint32(r.Exponent), r.Sparsity, 0}
}

// Constant is the recipe that repeats one 32-bit word.
func Constant(word uint32) Recipe {
	return Recipe{Method: methodInteger, Bits: 32, Base: word, Span: 1}
}

// Recipe returns the spec's integer form. Without one, the tensor is uploaded from Go.
func (s Spec) Recipe(t tensor.DType) (Recipe, bool) {
	r := Recipe{Bits: uint32(t.Bits()), Key: seedKey(s.Seed), Sparsity: s.Sparsity}
	lo, hi := t.Range()
	switch {
	case t.Bits() > 32 || s.RowScales != nil || s.NaNTails != nil || s.Change.Kind != "":
		return r, false
	case s.Kind.BlockBytes() > 0:
		r.setBlocks(blockFormats[s.Kind])
	case s.Kind == Cancelling:
		r.Method, r.Base, r.Span = methodCancelling, uint32(t.Encode(s.Max)), uint32(t.Encode(s.Min))
	case s.Kind == Whole && t.IsFloat():
		least, most := s.integerRange(t)
		least, most = clamp(least, -math.MaxInt32, math.MaxInt32), clamp(most, -math.MaxInt32, math.MaxInt32)
		r.Method, r.Base, r.Span = methodUniformFloat, uint32(int64(least)), uint32(int64(most-least+1))
	case s.Kind == Cycle && s.Period == 1:
		r.Base, r.Span = uint32(t.Get(s.Packed, 0)), 1
	case s.Kind == LinearMod && !t.IsFloat() && s.Mod <= 1<<16 && float64(s.Mod-1) <= hi:
		r.Method, r.Key, r.Span = methodLinearMod, uint32(s.Step%s.Mod), uint32(s.Mod)
	case s.Kind == Whole, s.Kind == Uniform && !t.IsFloat():
		least, most := s.integerRange(t)
		r.Base, r.Span = uint32(int64(least)), uint32(int64(most-least+1))
	case s.Kind == Uniform && s.Min == s.Max:
		r.Base, r.Span = uint32(t.Encode(s.Min)), 1
	case s.Kind == Uniform:
		r.Method = methodUniformFloat
		r.setRange(inward(t, clamp(s.Min, lo, hi), 1), inward(t, clamp(s.Max, lo, hi), -1))
	case s.Kind == Normal && t.IsFloat():
		// A sum of four uniforms ends at sqrt(12) standard deviations.
		reach := min(math.Sqrt(12)*math.Abs(s.Scale), 1e100)
		r.Method = methodNormalFloat
		r.setRange(s.Offset-reach, s.Offset+reach)
	default:
		return r, false
	}
	return r, true
}

func clamp(v, lo, hi float64) float64 { return min(max(v, lo), hi) }

func (s Spec) integerRange(t tensor.DType) (least, most float64) {
	lo, hi := t.Range()
	least = clamp(math.Ceil(s.Min), lo, hi)
	return least, clamp(math.Floor(s.Max), least, hi)
}

// inward rounds an end of a range to the type, in the given direction, so that
// cutting off a value's low bits cannot take it outside the range.
func inward(t tensor.DType, end, direction float64) float64 {
	rounded := t.Decode(t.Encode(end))
	if (rounded-end)*direction < 0 {
		rounded += direction * t.ULP(end)
	}
	return rounded
}

// setRange picks the finest fixed-point scale at which both ends fit in 31 bits.
func (r *Recipe) setRange(lo, hi float64) {
	_, exp := math.Frexp(max(math.Abs(lo), math.Abs(hi)))
	base := math.Ceil(math.Ldexp(lo, 30-exp))
	r.Base, r.Exponent = uint32(int64(base)), int32(exp-30)
	r.Span = uint32(max(math.Floor(math.Ldexp(hi, 30-exp))-base, 1))
}

func mix(x uint32) uint32 {
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}

func seedKey(seed uint64) uint32 { return mix(uint32(seed) + mix(uint32(seed>>32)+0x9e3779b9)) }

// random takes the key in twice, so that two seeds are not shifts of one sequence.
func random(key, i uint32) uint32 { return mix(mix(i+key) ^ key) }

// Element gives the bits of element i.
func (r Recipe) Element(i uint32) uint32 {
	switch r.Method {
	case methodLinearMod:
		return i % r.Span * r.Key % r.Span
	case methodBlocks:
		return r.blockElement(i)
	case methodCancelling:
		place := i % cancellingPeriod
		if cancellingLarge>>place&1 == 0 {
			return r.Span
		}
		return r.Base | cancellingNegative>>place&1<<(r.Bits-1)
	}
	u := random(r.Key, i)
	if r.Sparsity != 0 && mix(^u)%r.Sparsity != 0 {
		return 0
	}
	if r.Method == methodNormalFloat {
		v := mix(u + 0x9e3779b9)
		u = (u>>16+u&0xffff+v>>16+v&0xffff)<<14 + (u*v)>>18 + 3<<13
	}
	if r.Span != 0 {
		u = uint32(uint64(u) * uint64(r.Span) >> 32)
	}
	if r.Method == methodInteger {
		return (r.Base + u) & (math.MaxUint32 >> (32 - r.Bits))
	}
	return r.floatBits(int32(r.Base + u))
}

// floatBits rounds n * 2^Exponent toward zero, and holds it below infinity.
func (r Recipe) floatBits(n int32) uint32 {
	fraction, bias := uint32(23), int32(127)
	if r.Bits == 16 {
		fraction, bias = 10, 15
	}
	if n == 0 {
		return 0
	}
	sign, magnitude := uint32(n)>>31<<(r.Bits-1), uint32(max(n, -n))
	zeros := bits.LeadingZeros32(magnitude)
	significand := magnitude << zeros >> (31 - fraction)
	switch biased := 31 - int32(zeros) + r.Exponent + bias; {
	case biased > 2*bias:
		return sign | (uint32(2*bias+1)<<fraction - 1)
	case biased < 1:
		return sign | significand>>min(1-biased, 31)
	default:
		return sign | (uint32(biased-1)<<fraction + significand)
	}
}
