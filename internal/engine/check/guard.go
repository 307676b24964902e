package check

import "example.com/wgslbench/internal/tensor"

// Guard is what the words after an input's end hold, so that reading them spoils the result.
// NaN spoils a sum, but a maximum, a minimum or a comparison drops it, so calls take turns with all three.
type Guard int

// The guards.
const (
	NaNGuard Guard = iota
	LeastGuard
	GreatestGuard
)

// NaNGuardWord is a NaN in every float type.
const NaNGuardWord = 0xfff9fff9

// Word is the guard as it lies in a tensor of a type. A 64-bit element is two of them.
func (g Guard) Word(t tensor.DType) uint32 {
	if g == NaNGuard {
		return NaNGuardWord
	}
	if narrower, ok := map[tensor.DType]tensor.DType{
		tensor.Int64: tensor.Int32, tensor.Uint64: tensor.Uint32, tensor.Float64: tensor.Float32,
	}[t]; ok {
		t = narrower
	}
	end, greatest := t.Range()
	if g == GreatestGuard {
		end = greatest
	}
	var word uint32
	for shift := 0; shift < 32; shift += t.Bits() {
		word |= uint32(t.Encode(end)) << shift
	}
	return word
}
