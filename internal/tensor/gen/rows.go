package gen

import (
	"math"

	"example.com/wgslbench/internal/tensor"
)

// RowScales multiplies each row of floats by the next of its Factors, in turn.
type RowScales struct {
	Length  int       `json:"length"`
	Factors []float64 `json:"factors"`
}

func (r *RowScales) apply(t tensor.DType, element Elements) Elements {
	least, most := t.Range()
	return func(i int) uint64 {
		value := t.Decode(element(i)) * r.Factors[i/r.Length%len(r.Factors)]
		if value == 0 {
			return 0 // and not -0, as in real padding
		}
		return t.Encode(clamp(value, least, most))
	}
}

// NaNTails divides floats into runs of a Length. Run i keeps its first Kept[i] elements, and the rest are NaN.
type NaNTails struct {
	Length int   `json:"length"`
	Kept   []int `json:"kept"`
}

// Covers reports whether element i is in a tail. A nil NaNTails has none.
func (n *NaNTails) Covers(i int) bool { return n != nil && i%n.Length >= n.Kept[i/n.Length] }

func (n *NaNTails) apply(t tensor.DType, element Elements) Elements {
	nan := t.Encode(math.NaN())
	return func(i int) uint64 {
		if n.Covers(i) {
			return nan
		}
		return element(i)
	}
}
