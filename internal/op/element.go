package op

import (
	"math"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// Element is the true value of an output element, and how far a right kernel may be from it.
type Element struct {
	Value float64
	// Slack bounds the error before the result is rounded to the output's type.
	Slack float64
	// Exact marks a copy or a constant, which has no rounding either.
	Exact bool
	// Rest is what a 64-bit integer has beyond the 53 bits of Value.
	Rest int16
}

// FromBits is the exact element that is stored as the given bits.
func FromBits(dtype tensor.DType, bits uint64) Element {
	e := Element{Value: dtype.Decode(bits), Exact: true}
	if dtype.Bits() == 64 && !dtype.IsFloat() {
		e.Rest = int16(bits - dtype.Encode(e.Value))
	}
	return e
}

// CopyOf is element i of an input.
func CopyOf(input *gen.Reader, i int) Element { return FromBits(input.DType(), input.Bits(i)) }

// Wrapped is an integer result, of which a narrow type keeps the low bits.
func Wrapped(dtype tensor.DType, n int64) Element { return FromBits(dtype, uint64(n)&dtype.Mask()) }

// Bits gives the element as a type stores it.
func (e Element) Bits(dtype tensor.DType) uint64 { return dtype.Encode(e.Value) + uint64(e.Rest) }

// Remember keeps every result of f, such as what the elements of a row share.
func Remember[K comparable, T any](f func(K) T) func(K) T { return RememberUpTo(math.MaxInt, f) }

// RememberUpTo is Remember for large results. It forgets all when it has the most that it may keep.
func RememberUpTo[K comparable, T any](most int, f func(K) T) func(K) T {
	known := map[K]T{}
	return func(key K) T {
		if result, ok := known[key]; ok {
			return result
		}
		if len(known) >= most {
			clear(known)
		}
		known[key] = f(key)
		return known[key]
	}
}
