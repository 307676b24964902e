package random

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// drawer holds one case while it is drawn. Its moods hold for the whole case,
// since a fast variant needs many things at once that would seldom meet by chance.
type drawer struct {
	*rand.Rand
	Case
	aligned bool // every size is a multiple of a power of two
	large   bool // too large to check whole in float64, so that the GPU compares it with plain
	common  bool // none of the rare layouts that only plain serves
}

// A large case has from a quarter of its limit up, which is above check.Small.
const (
	smallElements, largeElements = 1 << 14, 5 << 17
	smallProducts, largeProducts = 1 << 20, 5 << 22
)

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

// rarely is true for half of the cases that are not common.
func (d *drawer) rarely() bool { return !d.common && d.oneIn(2) }

func pick[T any](d *drawer, choices ...T) T { return choices[d.IntN(len(choices))] }

// size draws from 1 to most: mainly a small multiple of a power of two, or a neighbour of one.
func (d *drawer) size(most int) int {
	for {
		n := pick(d, 1, 1, 1, 3, 5, 7) << d.IntN(bits.Len(uint(most)))
		switch {
		case d.aligned:
		case d.oneIn(8):
			n += d.IntN(n)
		default:
			n += pick(d, -1, -1, 0, 0, 1, 1, pick(d, -4, -2, 2, 4, 8))
		}
		if n >= 1 && n <= most {
			return n
		}
	}
}

// sizes draws one size up to each of mosts, so that their product suits the
// case: at most small, or for a large case near to large.
func (d *drawer) sizes(small, large int, mosts ...int) []int {
	least, most := 1, small
	if d.large {
		least, most = large/4, large
	}
	for {
		sizes := make(tensor.Shape, len(mosts))
		for i := range sizes {
			sizes[i] = d.size(mosts[i])
		}
		if n := sizes.Count(); n >= least && n <= most {
			return sizes
		}
	}
}

// sometimesEmpty sets one of the sizes to zero, now and then.
func (d *drawer) sometimesEmpty(sizes ...*int) {
	if !d.large && d.oneIn(16) {
		*pick(d, sizes...) = 0
	}
}

// factors splits n into up to three dimensions.
func (d *drawer) factors(n int) []int {
	if f := pick(d, 1, 2, 3); n%f == 0 && d.oneIn(3) {
		return pick(d, []int{f, n / f}, []int{n / f, f}, []int{f, 1, n / f})
	}
	return []int{n}
}

// attr sets an attribute, but often leaves one out that has its default value.
func (d *drawer) attr(name string, value, otherwise int) {
	if value != otherwise || d.oneIn(4) {
		d.Attrs[name] = formula.Num(value)
	}
}

func (d *drawer) floatType() tensor.DType { return pick(d, tensor.Float32, tensor.Float16) }

func (d *drawer) input(name string, dtype tensor.DType, shape ...int) {
	d.Inputs[name] = Input{DType: dtype, Shape: append(tensor.Shape{}, shape...), Seed: 1 + d.IntN(999)}
}

// activations are now and then small, large, or all of one sign.
func (d *drawer) activations(name string, dtype tensor.DType, shape ...int) {
	d.input(name, dtype, shape...)
	in := d.Inputs[name]
	if d.oneIn(8) {
		in.Dist, in.Scale = "normal", pick(d, 0.05, 20)
	} else if d.oneIn(8) {
		in.Min, in.Max = new(0), new(2)
	}
	d.Inputs[name] = in
}

// indices point into a table. Often some are out of range, by little or by all that their type allows.
func (d *drawer) indices(name string, rows int, shape ...int) {
	dtype := pick(d, tensor.Int32, tensor.Int64, tensor.Uint32)
	d.input(name, dtype, shape...)
	in := d.Inputs[name]
	if d.oneIn(3) {
		in.Min, in.Max = new(-rows-2), new(rows+1) // the generator holds it to the type
	} else if d.oneIn(6) {
		far := map[tensor.DType][]int{
			tensor.Int32:  {math.MinInt32, math.MaxInt32, -1, -rows, -rows - 1},
			tensor.Int64:  {1 << 32, -1 << 32, math.MinInt64, -1, -rows},
			tensor.Uint32: {math.MaxUint32, 1 << 31, math.MaxUint32 - rows/2},
		}
		in.Seed, in.Data = 0, &Cycle{"cycle", append([]int{0, max(rows-1, 0), rows, rows / 2}, far[dtype]...)}
		d.Shuffle(len(in.Data.Values), func(i, j int) { in.Data.Values[i], in.Data.Values[j] = in.Data.Values[j], in.Data.Values[i] })
	}
	d.Inputs[name] = in
}
