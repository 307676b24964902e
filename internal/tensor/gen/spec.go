// Package gen defines the contents of tensors.
//
// Element i of a random tensor is a pure function of the seed and i, computed
// in 32-bit integer arithmetic alone, because float arithmetic differs between
// GPUs. So a shader can fill a buffer, Go can compute any one element without
// holding the tensor, and every browser sees the same bits.
package gen

import (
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
}

// Patterned reports whether the elements follow a rule so regular that a kernel
// could read the wrong one and still find the right value.
func (s Spec) Patterned() bool { return s.Kind == LinearMod || s.Kind == Cycle }

// Flat reports whether the parameters leave a random or smooth kind only one value.
func (s Spec) Flat() bool {
	switch s.Kind {
	case Uniform, Linspace:
		return s.Min == s.Max
	case Normal:
		return s.Scale == 0
	case Waves:
		return s.Scale == 0 || s.SinStep == 0 && s.CosStep == 0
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
