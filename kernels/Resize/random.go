package resize

import (
	"math"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	output := d.Sizes(random.SmallElements/2, random.LargeElements, 3, 70, 300, 300)
	d.SometimesEmpty(&output[0])
	shape, scales := []int{output[0], output[1], 0, 0}, []float64{1, 1, 0, 0}
	scale := random.Pick(d, 2, 2, 3, 1.5, 0.5, 0.6, 0.5+2*d.Float64())
	for axis := 2; axis < 4; axis++ {
		if d.Rarely() {
			scale = random.Pick(d, 1, 4, 0.7)
		}
		shape[axis], scales[axis] = int(math.Ceil(float64(output[axis])/scale+0.01)), float64(float32(scale))
	}
	first := 0
	if d.OneIn(4) {
		first, d.Attrs["axes"] = 2, formula.Ints(random.Pick(d, []int{2, 3}, []int{-2, -1}))
	}
	if d.OneIn(2) {
		d.Attrs["scales"] = floats(scales[first:]...)
	} else {
		d.Attrs["sizes"] = formula.Ints(output[first:])
		if first > 0 && min(output[2], output[3]) > 4 {
			d.Attrs["keep_aspect_ratio_policy"] = formula.Str(random.Pick(d, policies...))
		}
	}
	drawMode(d)
	d.Activations("x", d.FloatType(), shape...)
}

func drawMode(d *random.Drawer) {
	mode, placement := random.Pick(d, modes...), random.Pick(d, placements[:len(placements)-1]...)
	switch {
	case mode == "nearest":
		placement, d.Attrs["nearest_mode"] = random.Pick(d, placements...), formula.Str(random.Pick(d, roundings...))
	case d.OneIn(3):
		d.Attr("antialias", d.IntN(2), 0)
		d.Attr("exclude_outside", d.IntN(2), 0)
		d.Attrs["cubic_coeff_a"] = formula.Num(random.Pick(d, -0.5, -0.75))
	}
	d.Attrs["mode"], d.Attrs["coordinate_transformation_mode"] = formula.Str(mode), formula.Str(placement)
	if d.Rarely() { // exporters write these, and only cropping reads them
		d.Attrs["roi"], d.Attrs["extrapolation_value"] = random.Pick(d, floats(), floats(0, 0, 0, 0, 1, 1, 1, 1)), formula.Num(d.IntN(2))
	}
}

func floats(values ...float64) formula.Value { return formula.ListOf(values, formula.Num) }
