package norms

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
)

// drawRows draws [B, S, width] and epsilon. An element costs a whole row, so a small case has few or short rows.
func drawRows(d *random.Drawer) []int {
	for {
		s := d.Sizes(random.SmallElements, random.LargeElements, 4, 600, random.Pick(d, 300, 9000, 70000))
		if d.Large || s[0]*s[1]*s[2]*s[2] <= 2*random.SmallProducts {
			d.SometimesEmpty(&s[0], &s[1], &s[2])
			if d.OneIn(2) {
				d.Attrs["epsilon"] = formula.Num(random.Pick(d, 1e-6, 1e-5, 0.1))
			}
			return s
		}
	}
}

func drawRMS(d *random.Drawer) {
	s := drawRows(d)
	row := d.Factors(s[2])
	shape, scale := slices.Concat(s[:2], row), row
	if d.Rarely() {
		scale = slices.Clone(shape)
		scale[d.IntN(len(scale))] = 1
	}
	d.Attr("axis", random.Pick(d, 2, -len(row)), -1)
	dtype := d.FloatType()
	d.Activations("x", dtype, shape...)
	if d.Rarely() {
		dtype = d.FloatType()
	}
	d.Input("scale", dtype, scale...)
}

func drawSkip(d *random.Drawer) {
	shape := drawRows(d)
	skip := shape
	if d.OneIn(4) {
		skip = random.Pick(d, shape[1:], []int{1, shape[1], shape[2]})
	} else if d.OneIn(4) {
		shape = []int{shape[0] * shape[1], shape[2]}
		skip = shape
	}
	dtype, width := d.FloatType(), shape[len(shape)-1]
	d.Activations("inputT", dtype, shape...)
	d.Activations("skipT", dtype, skip...)
	d.Input("gammaT", dtype, width)
	if d.OneIn(3) {
		d.Input("biasT", dtype, width)
	}
	if !d.OneIn(3) {
		d.Outputs = map[string]random.Input{"residualT": {DType: dtype, Shape: shape}}
	}
}
