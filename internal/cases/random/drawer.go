package random

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Drawer holds one case while it is drawn. Aligned, Large and Common hold for the whole case,
// since a fast variant needs many things at once that would seldom meet by chance.
type Drawer struct {
	*rand.Rand
	Case
	Aligned bool // every size is a multiple of a power of two
	Large   bool // too large to check whole in float64, so that the GPU compares it with plain
	Common  bool // none of the rare layouts that only plain serves
	// Limits holds the sizes down, in the order in which they are drawn, and changes no other choice. It serves Shrink.
	Limits []int
	// Unbounded lists the float inputs that may have values of any size.
	Unbounded []string
	// Err is a mistake in the manifest that says how to draw.
	Err error
}

// NewDrawer begins a seed's case number n of an operator.
func NewDrawer(operator string, seed uint64, n int) *Drawer { return newDrawer(operator, seed, n, nil) }

func newDrawer(operator string, seed uint64, n int, words []uint64) *Drawer {
	t := &tape{words: slices.Clone(words), fresh: rand.NewPCG(seed, gen.SeedFor(operator)<<32|uint64(n))}
	d := &Drawer{Rand: rand.New(t)}
	d.Case = Case{Op: operator, Name: Name(seed, n), Seed: seed, Number: n, Attrs: formula.Scope{}, Inputs: map[string]Input{}, tape: t}
	d.Aligned, d.Large, d.Common = d.OneIn(3), d.OneIn(8), !d.OneIn(4)
	return d
}

// A large case has from a quarter of its limit up, which is above check.Small.
const (
	SmallElements, LargeElements = 1 << 14, 5 << 17
	SmallProducts, LargeProducts = 1 << 20, 5 << 22
)

// OneIn is true once in n times.
func (d *Drawer) OneIn(n int) bool { return d.IntN(n) == 0 }

// Rarely is true for half of the cases that are not common.
func (d *Drawer) Rarely() bool { return !d.Common && d.OneIn(2) }

// Pick draws one of the choices.
func Pick[T any](d *Drawer, choices ...T) T { return choices[d.IntN(len(choices))] }

// Size draws from 1 to most: mainly a small multiple of a power of two, or a neighbour of one.
func (d *Drawer) Size(most int) int {
	defer d.apart()()
	return d.limit(d.boundarySize(most), 1)
}

// limit records a size that was drawn, after holding it to its limit.
func (d *Drawer) limit(size, least int) int {
	if i := len(d.sizes); i < len(d.Limits) {
		size = max(min(size, d.Limits[i]), least)
	}
	d.sizes = append(d.sizes, size)
	return size
}

func (d *Drawer) boundarySize(most int) int {
	for {
		n := Pick(d, 1, 1, 1, 3, 5, 7) << d.IntN(bits.Len(uint(most)))
		switch {
		case d.Aligned:
		case d.OneIn(8):
			n += d.IntN(n)
		default:
			n += Pick(d, -1, -1, 0, 0, 1, 1, Pick(d, -4, -2, 2, 4, 8))
		}
		if n >= 1 && n <= most {
			return n
		}
	}
}

// Sizes draws one size up to each of mosts, so that their product suits the
// case: at most small, or for a large case near to large.
func (d *Drawer) Sizes(small, large int, mosts ...int) []int {
	defer d.apart()()
	least, most := 1, small
	if d.Large {
		least, most = large/4, large
	}
	const patience = 1 << 14
	for try := 1; ; try++ {
		if try%patience == 0 { // the mosts may not reach so far
			least /= 2
		}
		sizes := make(tensor.Shape, len(mosts))
		for i := range sizes {
			sizes[i] = d.boundarySize(mosts[i])
		}
		if n := sizes.Count(); n >= least && n <= most {
			for i := range sizes {
				sizes[i] = d.limit(sizes[i], 1)
			}
			return sizes
		}
	}
}

// SometimesEmpty sets one of the sizes to zero, now and then.
func (d *Drawer) SometimesEmpty(sizes ...*int) {
	if !d.Large && d.OneIn(16) {
		*Pick(d, sizes...) = 0
	}
}

// Factors splits n into up to three dimensions.
func (d *Drawer) Factors(n int) []int {
	if f := Pick(d, 1, 2, 3); n%f == 0 && d.OneIn(3) {
		return Pick(d, []int{f, n / f}, []int{n / f, f}, []int{f, 1, n / f})
	}
	return []int{n}
}

// Around gives the row's axes those before and after them, and says which is the row's first.
func (d *Drawer) Around(outer int, row []int, inner int) (shape []int, axis int) {
	before, after := d.Factors(outer), d.Factors(inner)
	if outer == 1 && d.OneIn(2) {
		before = nil
	}
	if inner == 1 && !d.OneIn(4) {
		after = nil
	}
	return slices.Concat(before, row, after), len(before)
}

// Rows draws a shape and the axis of its rows. An element costs a whole row, so a small case has few or short rows.
func (d *Drawer) Rows() (shape []int, axis int) {
	var s []int
	for s == nil || !d.Large && s[0]*s[1]*s[1]*s[2] > 2*SmallProducts {
		s = d.Sizes(SmallElements, LargeElements, 2100, Pick(d, 600, 9000, 170000), Pick(d, 1, 1, 5, 300))
	}
	d.SometimesEmpty(&s[0], &s[1], &s[2])
	return d.Around(s[0], s[1:2], s[2])
}

// Attr sets an attribute, but often leaves one out that has its default value.
func (d *Drawer) Attr(name string, value, otherwise int) {
	if value != otherwise || d.OneIn(4) {
		d.Attrs[name] = formula.Num(value)
	}
}

// Trait names something special about the case that its shapes and attributes do not show.
func (d *Drawer) Trait(name string) { d.Traits = append(d.Traits, name) }

// FloatType draws float32 or float16.
func (d *Drawer) FloatType() tensor.DType { return Pick(d, tensor.Float32, tensor.Float16) }

// Input adds an input whose contents the contract chooses.
func (d *Drawer) Input(name string, dtype tensor.DType, shape ...int) {
	d.Inputs[name] = Input{DType: dtype, Shape: append(tensor.Shape{}, shape...), Seed: 1 + d.IntN(999)}
}

// Activations are now and then small, large, or all of one sign.
func (d *Drawer) Activations(name string, dtype tensor.DType, shape ...int) {
	d.Input(name, dtype, shape...)
	d.Unbounded = append(d.Unbounded, name)
	in := d.Inputs[name]
	if d.OneIn(8) {
		in.Dist, in.Scale = "normal", Pick(d, 0.05, 20)
	} else if d.OneIn(8) {
		in.Min, in.Max = new(0), new(2)
	}
	d.Inputs[name] = in
}

// TableRows draws up to most rows or, one time in four, so many that an index needs more than 16 bits.
// The table then has at most a few million elements, which may leave room for only the first kind.
func (d *Drawer) TableRows(most, rowElements int) int {
	const leastLong, longElements = 70_000, 1 << 23
	room := longElements / max(rowElements, 1)
	if d.OneIn(4) && room > most {
		d.Trait("a long table")
		return d.Between(min(leastLong, room), min(4*leastLong, room))
	}
	return d.Size(most)
}

// Indices point into a table. Often some are out of range, by little or by all that their type allows.
func (d *Drawer) Indices(name string, rows int, shape ...int) {
	dtype := Pick(d, tensor.Int32, tensor.Int64, tensor.Uint32)
	d.Input(name, dtype, shape...)
	in := d.Inputs[name]
	if d.OneIn(3) {
		d.Trait("indices just out of range")
		in.Min, in.Max = new(-rows-2), new(rows+1) // the generator holds it to the type
	} else if d.OneIn(6) {
		d.Trait("indices far out of range")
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

// Between draws a boundary size in the range, or one of its ends, or else any number in it.
func (d *Drawer) Between(least, most int) int {
	defer d.apart()()
	return d.limit(d.between(least, most), least)
}

func (d *Drawer) between(least, most int) int {
	if d.OneIn(8) {
		return Pick(d, least, most)
	}
	for try := 0; try < 20 && least >= 0 && most > 1; try++ {
		if n := d.boundarySize(min(most, tensor.MaxElements)); n >= least {
			return n
		}
	}
	return least + int(d.Uint64N(uint64(most-least)+1))
}
