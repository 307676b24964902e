package reductions

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// A large case has so many elements that reading them once is too much for the reference.
const smallElements, largeElements = 1 << 17, 15 << 18

// drawSizes draws the sizes before, along and after a row.
func drawSizes(d *random.Drawer) []int {
	return d.Sizes(smallElements, largeElements, 4200, random.Pick(d, 600, 9000, 170000), random.Pick(d, 1, 1, 5, 300))
}

// drawInput keeps to float32 where a result may be too large for float16, since WGSL leaves that conversion open.
func (r *reduction) drawInput(d *random.Drawer, shape []int, width int) {
	dtype := d.FloatType()
	if r == sumSquare && width > 32 || (r == sum || r == l1) && width > 2100 {
		dtype = tensor.Float32
	}
	switch {
	case r.integerTypes != nil && !d.Large && d.OneIn(4):
		d.Input("x", random.Pick(d, r.integerTypes...), shape...)
	case r.valid != nil:
		d.Input("x", dtype, shape...)
	default:
		d.Activations("x", dtype, shape...)
	}
}

func (r *reduction) drawReduce(d *random.Drawer) {
	s := drawSizes(d)
	if r.longSum {
		d.SometimesEmpty(&s[0], &s[1], &s[2])
	} else { // an empty row may give infinity, against which nothing is checked
		d.SometimesEmpty(&s[0], &s[2])
	}
	row := d.Factors(s[1])
	shape, first := d.Around(s[0], row, s[2])
	axes, width := []int{}, s[1]
	for i := range row {
		axes = append(axes, random.Pick(d, first+i, first+i-len(shape)))
	}
	switch {
	case d.Large, s[0]*s[2] == 0:
	case first > 1 && d.OneIn(2): // axes that are no neighbours
		axes, width = append(axes, 0), width*shape[0]
	case d.OneIn(10):
		axes, width = axes[:0], tensor.Shape(shape).Count()
	}
	if len(axes) > 0 || d.OneIn(2) {
		d.Attrs["axes"] = formula.Ints(axes)
	}
	d.Attr("keepdims", d.IntN(2), 1)
	d.Attr("noop_with_empty_axes", random.Pick(d, 0, 0, 1), 0)
	r.drawInput(d, shape, width)
}

func (r *reduction) drawArg(d *random.Drawer) {
	s := drawSizes(d)
	d.SometimesEmpty(&s[0], &s[2])
	shape, axis := d.Around(s[0], s[1:2], s[2])
	d.Attr("axis", random.Pick(d, axis, axis-len(shape)), 0)
	d.Attr("keepdims", d.IntN(2), 1)
	d.Attr("select_last_index", d.IntN(2), 0)
	r.drawInput(d, shape, s[1])
}

func drawGlobalPool(d *random.Drawer) {
	s := d.Sizes(smallElements, largeElements, 4, 2100, 130, 130)
	d.SometimesEmpty(&s[0], &s[1])
	d.Activations("x", d.FloatType(), slices.Concat(s[:2], random.Pick(d, s[2:], s[2:], d.Factors(s[2]*s[3])))...)
}

func drawCumSum(d *random.Drawer) {
	shape, axis := d.Rows()
	d.Attrs["axis"] = formula.Num(random.Pick(d, axis, axis-len(shape)))
	d.Attr("exclusive", d.IntN(2), 0)
	d.Attr("reverse", d.IntN(2), 0)
	sum.drawInput(d, shape, shape[axis])
}
