// Package gen defines the contents of tensors.
//
// Element i of a random tensor is a pure function of the seed and i, computed
// in 32-bit integer arithmetic alone, because float arithmetic differs between
// GPUs. So a shader can fill a buffer, Go can compute any one element without
// holding the tensor, and every browser sees the same bits.
package gen

import (
	"fmt"
	"hash/fnv"
	"math"

	"example.com/wgslbench/internal/tensor"
)

// Version changes whenever any generated element would.
const Version = 1

// Kind names a way to define elements.
type Kind string

// The kinds of contents.
const (
	Uniform   Kind = "uniform"   // Min to Max; Max is included for integers only
	Normal    Kind = "normal"    // mean Offset, standard deviation Scale
	LinearMod Kind = "linearMod" // (i*Step) % Mod
	Cycle     Kind = "cycle"     // Packed, repeated; a constant has a Period of 1
	Values    Kind = "values"    // Packed
	Linspace  Kind = "linspace"  // Min to Max in equal steps
	Waves     Kind = "waves"     // Offset + Scale*(sin(i*SinStep) + cos(i*CosStep))
	File      Kind = "file"      // packed bytes at Path
	Whole     Kind = "whole"     // whole numbers from Min to Max, in any type
	Distinct  Kind = "distinct"  // whole numbers from Min to Max, none twice while they last
	Edges     Kind = "edges"     // integers that use all their bits, and mostly lie where a sign or a carry changes

	// Cancelling repeats 13 floats: three of Max, three of -Max, and seven of Min between them.
	// The period is odd, so a thread that steps by a power of two meets them all.
	Cancelling Kind = "cancelling"

	// GGUF's quantized blocks, with finite scales.
	Q40 Kind = "q4_0"
	Q80 Kind = "q8_0"
	Q4K Kind = "q4_k"
)

// Spec defines every element of a tensor, given its type and size.
type Spec struct {
	Kind    Kind    `json:"kind"`
	Seed    uint64  `json:"seed,omitempty"`
	Min     float64 `json:"min,omitempty"`
	Max     float64 `json:"max,omitempty"`
	Offset  float64 `json:"offset,omitempty"`
	Scale   float64 `json:"scale,omitempty"`
	Step    uint64  `json:"step,omitempty"`
	Mod     uint64  `json:"mod,omitempty"`
	SinStep float64 `json:"sinStep,omitempty"`
	CosStep float64 `json:"cosStep,omitempty"`
	Packed  []byte  `json:"packed,omitempty"`
	Period  int     `json:"period,omitempty"`
	Path    string  `json:"path,omitempty"`
	At      int     `json:"at,omitempty"` // byte offset of the first element in the file

	// Sparsity, if set, keeps about one in that many Uniform or Normal floats. The others are zero.
	Sparsity uint32 `json:"sparsity,omitempty"`
	// These alter the elements of any kind but File, in this order. Change also alters a file's.
	RowScales *RowScales `json:"rowScales,omitempty"`
	NaNTails  *NaNTails  `json:"nanTails,omitempty"`
	Change    Change     `json:"change,omitzero"`
}

// Listed is the spec that holds the first count of some elements.
func Listed(t tensor.DType, count int, element Elements) *Spec {
	return &Spec{Kind: Values, Packed: element.Pack(t, 0, count)}
}

// Patterned reports whether the elements follow a rule so regular that a kernel
// could read the wrong one and still find the right value.
func (s Spec) Patterned() bool { return s.Kind == LinearMod || s.Kind == Cycle }

// Flat reports whether the parameters leave a random or smooth kind only one value.
func (s Spec) Flat() bool {
	switch s.Kind {
	case Uniform, Whole, Linspace:
		return s.Min == s.Max
	case Normal:
		return s.Scale == 0
	case Waves:
		return s.Scale == 0 || s.SinStep == 0 && s.CosStep == 0
	}
	return false
}

// Suits says why the spec cannot fill a tensor, or gives nil.
func (s Spec) Suits(t tensor.DType, count int) error {
	switch block := s.Kind.BlockBytes(); {
	case s.Kind == Edges && t.IsFloat():
		return fmt.Errorf("edges needs an integer type, not %s", t)
	case s.Kind == Distinct && s.Choices(t) < float64(count):
		return fmt.Errorf("%d distinct values of %s do not lie between %v and %v", count, t, s.Min, s.Max)
	case block > 0 && (t.Bits() > 32 || t.IsFloat() || t == tensor.Bool):
		return fmt.Errorf("%s needs an integer type of at most 32 bits, not %s", s.Kind, t)
	case block > 0 && t.Bytes(count)%block >= 4: // the last word may be padded
		return fmt.Errorf("%d bytes are not a whole number of %s blocks, which have %d each", t.Bytes(count), s.Kind, block)
	}
	return nil
}

// Sound reports whether a spec that was stored has all that its elements are computed from.
func (s Spec) Sound(t tensor.DType, count int) bool {
	if r := s.RowScales; r != nil && (r.Length < 1 || len(r.Factors) == 0) {
		return false
	}
	if n := s.NaNTails; n != nil && (n.Length < 1 || (count-1)/n.Length >= len(n.Kept)) {
		return false
	}
	switch s.Kind {
	case Values:
		return len(s.Packed) >= t.Bytes(count)
	case Cycle:
		return s.Period > 0 && len(s.Packed) >= t.Bytes(s.Period)
	case LinearMod:
		return s.Mod > 0
	case Uniform, Normal, Linspace, Waves, File, Whole, Distinct, Edges, Cancelling, Q40, Q80, Q4K:
		return s.Suits(t, count) == nil
	}
	return false
}

// SeedFor derives a seed from a tensor's name.
func SeedFor(name string) uint64 {
	h := fnv.New32a()
	_, _ = h.Write([]byte(name)) // a hash never fails to write
	return uint64(h.Sum32())
}

// Any is the contents of a tensor about which nothing is known but its type.
func Any(t tensor.DType) Spec {
	if t.IsFloat() {
		return Spec{Kind: Normal, Scale: 1}
	}
	lo, hi := t.Range()
	if t.Bits() == 64 {
		lo, hi = max(lo, math.MinInt32), math.MaxInt32
	}
	return Spec{Kind: Uniform, Min: lo, Max: hi}
}

// Seeded gives a random spec the first seed, from the given one on, that does
// not make the tensor all zeros. Only a very small tensor needs a second try.
func (s Spec) Seeded(seed uint64, t tensor.DType, count int) Spec {
	const tries, looked = 32, 64
	for try := range uint64(tries) {
		s.Seed = seed + try
		element := s.Elements(t, count, nil)
		for i := range min(count, looked) {
			if element(i) != 0 {
				return s
			}
		}
	}
	s.Seed = seed // zero is the only value in range
	return s
}
