package recording

import (
	"bytes"
	"math"
	"slices"

	"example.com/wgslbench/internal/tensor"
)

// Comparison holds what a replay wrote to what was recorded.
type Comparison struct {
	Variable *Variable
	// Allowed is the largest error that rounding explains, in the units of Variable.Rounding.
	Allowed float64

	// Compared counts elements, Different those with other bits, and Wrong those that rounding does not explain.
	Compared, Different, Wrong int
	// Worst is the element that is furthest off, and FirstWrong the first few that are wrong.
	Worst      Element
	FirstWrong []Element
}

// Element is one that differs.
type Element struct {
	// Index counts elements of its type from the start of the binding.
	Index     int
	DType     tensor.DType
	Got, Want uint64
	// Error is a share of Size, which is the element's own plus the root mean square of those around it. It is 1 for an integer, or if only one is finite.
	Error, Size float64
}

// Add compares the bytes that start at an offset in the binding.
func (c *Comparison) Add(offset int, got, want []byte) {
	const shown = 8
	if bytes.Equal(got, want) {
		c.Compared += 8 * len(got) / c.Variable.TypeAt(offset).Bits()
		return
	}
	typical := c.typicalSize(offset, want)
	for at := 0; at < len(got); {
		t := c.typeAt(offset, at)
		e := Element{Index: (offset + at) / t.Bytes(1), DType: t, Got: t.Get(got[at:], 0), Want: t.Get(want[at:], 0), Error: 1}
		c.Compared, at = c.Compared+1, at+t.Bytes(1)
		g, w := t.Decode(e.Got), t.Decode(e.Want)
		if e.Got == e.Want || t.IsFloat() && (g == w || math.IsNaN(g) && math.IsNaN(w)) {
			continue
		}
		if distance := math.Abs(g - w); t.IsFloat() && distance < math.Inf(1) {
			leastNormal := map[bool]float64{true: 0x1p-14, false: 0x1p-126}[t == tensor.Float16] // WGSL may flush what is below
			e.Size = math.Abs(w) + typical + leastNormal/c.Allowed
			e.Error = distance / e.Size
		}
		c.Different++
		if e.Error > c.Worst.Error {
			c.Worst = e
		}
		if e.Error > c.Allowed {
			c.Wrong++
			c.FirstWrong = append(c.FirstWrong, e)[:min(c.Wrong, shown)]
		}
	}
}

// typeAt takes half a word of padding for a float16, since what is wider starts at a whole one.
func (c *Comparison) typeAt(offset, at int) tensor.DType {
	if at%4 != 0 {
		return tensor.Float16
	}
	return c.Variable.TypeAt(offset + at)
}

// typicalSize is the floats' root mean square. It leaves out the huge ones, which are masks or what a buffer held before.
func (c *Comparison) typicalSize(offset int, data []byte) float64 {
	var sizes []float64
	for at := 0; at < len(data); {
		t := c.typeAt(offset, at)
		if size := math.Abs(t.Decode(t.Get(data[at:], 0))); t.IsFloat() && size > 0 && size < math.Inf(1) {
			sizes = append(sizes, size)
		}
		at += t.Bytes(1)
	}
	return TypicalSize(sizes)
}

// TypicalSize is the root mean square of sizes above zero, without those that are a thousand times the lower quartile.
func TypicalSize(sizes []float64) float64 {
	const sampled, huge = 1024, 1000
	var sample []float64
	for i := 0; i < len(sizes); i += len(sizes)/sampled + 1 {
		sample = append(sample, sizes[i])
	}
	slices.Sort(sample)
	var squares, count float64
	for _, size := range sizes {
		if size <= huge*sample[len(sample)/4] {
			squares, count = squares+size*size, count+1
		}
	}
	return math.Sqrt(squares / max(count, 1))
}
