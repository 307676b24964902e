package norms

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// offCentre draws activations that now and then have a large mean, on which a variance from one pass fails.
func offCentre(d *random.Drawer, dtype tensor.DType, shape ...int) {
	d.Activations("x", dtype, shape...)
	if d.OneIn(6) {
		x := d.Inputs["x"]
		d.Inputs["x"] = random.Input{DType: dtype, Shape: x.Shape, Seed: x.Seed, Dist: "normal", Scale: 1, Offset: random.Pick(d, -100.0, 100)}
	}
}

func drawLayer(d *random.Drawer) {
	s := drawRows(d)
	row := d.Factors(s[2])
	shape, dtype := slices.Concat(s[:2], row), d.FloatType()
	weight := func(name string) {
		own := row
		if d.Rarely() {
			own = slices.Clone(shape)
			own[d.IntN(len(own))] = 1
		}
		d.Input(name, dtype, own...)
	}
	d.Attr("axis", random.Pick(d, 2, -len(row)), -1)
	offCentre(d, dtype, shape...)
	weight("scale")
	if !d.OneIn(4) {
		weight("shift")
	}
	if s[2] > 0 && d.OneIn(4) {
		perRow := random.Input{DType: tensor.Float32, Shape: slices.Concat(s[:2], slices.Repeat([]int{1}, len(row)))}
		d.Outputs = map[string]random.Input{"mean": perRow, "invStdDev": perRow}
	}
}

func drawSkipLayer(d *random.Drawer) {
	drawSkip(d)
	if !d.OneIn(4) {
		gamma := d.Inputs["gammaT"]
		d.Input("betaT", gamma.DType, gamma.Shape...)
	}
}

func drawChannels(d *random.Drawer, batches, channels, weights, pixels int) {
	dtype := d.FloatType()
	offCentre(d, dtype, slices.Concat([]int{batches, channels}, d.Factors(pixels))...)
	d.Input("scale", dtype, weights)
	d.Input("shift", dtype, weights)
}

func drawInstance(d *random.Drawer) {
	s := drawRows(d)
	drawChannels(d, s[0], s[1], s[1], s[2])
}

func drawGroup(d *random.Drawer) {
	s := drawRows(d)
	groups, perGroup := max(s[1], 1), random.Pick(d, 1, 2, 3, 4, 10)
	d.Attrs["num_groups"] = formula.Num(groups)
	weights := groups * perGroup
	if d.Rarely() {
		weights = groups
	}
	drawChannels(d, s[0], groups*perGroup, weights, tensor.CeilDiv(s[2], perGroup))
}

func drawBatch(d *random.Drawer) {
	s := d.Sizes(random.SmallElements, random.LargeElements, 4, 600, random.Pick(d, 1, 300, 9000))
	d.SometimesEmpty(&s[0], &s[1], &s[2])
	drawChannels(d, s[0], s[1], s[1], s[2])
	statistics := d.FloatType()
	d.Input("inputMean", statistics, s[1])
	d.Input("inputVar", statistics, s[1])
	if d.OneIn(2) {
		d.Attrs["epsilon"], d.Attrs["momentum"] = formula.Num(random.Pick(d, 1e-3, 0.1)), formula.Num(random.Pick(d, 0.9, 0.99))
	}
}

func drawLp(d *random.Drawer) {
	s := drawRows(d)
	delete(d.Attrs, "epsilon")
	shape, axis := s, random.Pick(d, 2, -1, -1)
	if d.OneIn(3) {
		shape, axis = []int{s[0], s[2], s[1]}, random.Pick(d, 1, -2)
	}
	d.Attr("axis", axis, -1)
	d.Attr("p", random.Pick(d, 1, 2, 2), 2)
	d.Activations("x", d.FloatType(), shape...)
}
