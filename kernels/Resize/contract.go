// Package resize is the operator Resize.
package resize

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "Resize", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "x", ONNX: "X"}},
	Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
	Attrs: []op.Attr{
		{Name: "roi", Type: op.Floats, Optional: true, Input: 1},
		{Name: "scales", Type: op.Floats, Optional: true, Input: 2},
		{Name: "sizes", Type: op.Ints, Optional: true, Input: 3},
		{Name: "axes", Type: op.Ints, Optional: true},
		{Name: "keep_aspect_ratio_policy", Type: op.String, Default: formula.Str("stretch")},
		{Name: "mode", Type: op.String, Default: formula.Str("nearest")},
		{Name: "coordinate_transformation_mode", Type: op.String, Default: formula.Str("half_pixel")},
		{Name: "nearest_mode", Type: op.String, Default: formula.Str("round_prefer_floor")},
		{Name: "cubic_coeff_a", Type: op.Float, Default: formula.Num(-0.75)},
		{Name: "exclude_outside", Default: formula.Num(0)},
		{Name: "antialias", Default: formula.Num(0)},
		{Name: "extrapolation_value", Type: op.Float, Optional: true},
	},
	Upgrade:  upgrade,
	Contract: bind,
	Draw:     draw,
}

// upgrade serves opset 10, which has the scales where roi is now, and one way to place and to round.
func upgrade(c *casefile.Case, opset int) {
	scales, given := c.Attrs["roi"]
	if opset > 10 || !given {
		return
	}
	delete(c.Attrs, "roi")
	c.Attrs["scales"], c.Attrs["coordinate_transformation_mode"], c.Attrs["nearest_mode"] = scales, formula.Str("asymmetric"), formula.Str("floor")
	if slices.ContainsFunc(scales.Items, func(scale formula.Value) bool { return scale.Num < 1 }) {
		c.Attrs["nearest_mode"] = formula.Str("ceil")
	}
}

// The choices of the attributes that name one.
var (
	modes      = []string{"nearest", "linear", "cubic"}
	placements = []string{"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_half_pixel_for_nn"}
	roundings  = []string{"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}
	policies   = []string{"stretch", "not_larger", "not_smaller"}
)

// mostTaps keeps an element within the turns that every adapter allows a loop.
const mostTaps = 65000

type call struct {
	axes            []axis
	mode            string
	cubicA          float64
	excludesOutside bool
}

func bind(b *op.Binder) {
	const cropping = "tf_crop_and_resize"
	x := b.FloatInput("x")
	c := call{mode: b.Choice("mode", modes...), cubicA: b.Number("cubic_coeff_a"), excludesOutside: b.OneOf("exclude_outside", 0, 1) == 1}
	placement, rounding := b.Choice("coordinate_transformation_mode", append(placements, cropping)...), b.Choice("nearest_mode", roundings...)
	antialias := b.OneOf("antialias", 0, 1) == 1
	if math.Abs(c.cubicA) > 2 {
		b.Lacks("cubic_coeff_a = %g", c.cubicA)
	}
	if placement == cropping {
		b.Lacks("%s", cropping)
		return
	}
	c.axes = scaledAxes(b, x)
	if !b.OK() {
		return
	}
	shape := c.list(func(a axis) int { return a.out })
	b.Output("y", x.DType, shape)
	if shape.Count() > 0 && x.Count() == 0 {
		b.BadTensor(x, "shape", "%s has no element to make %s of", x.Shape, shape)
	}
	for i := range c.axes {
		a := &c.axes[i]
		a.place(placement)
		a.chooseTaps(c.mode, rounding, antialias)
		if !a.fitsIntegers() {
			b.Lacks("the scale %d/%d on %d steps, more than a shader's integers hold", a.scale.over, a.scale.under, a.in)
		}
	}
	span := c.list(axis.span)
	if !span.Fits() || span.Count() > mostTaps {
		b.Lacks("more than %d inputs for an element", mostTaps)
		return
	}
	c.define(b)
	b.Bytes, b.Terms, b.Reference = b.SizeOfAll(), span.Count(), c.reference
}

// scaledAxes gives each axis its scale and the size of its output.
func scaledAxes(b *op.Binder, x *casefile.Tensor) []axis {
	rank := len(x.Shape)
	axes := lists.Map(x.Shape, func(size int) axis { return axis{in: size, out: size, scale: fraction{1, 1}} })
	listed := b.Integers("axes", lists.Indices(rank))
	scales, sizes := b.Case.Attrs["scales"].Items, b.Integers("sizes", nil)
	policy := b.Choice("keep_aspect_ratio_policy", policies...)
	switch {
	case rank == 0:
		b.BadTensor(x, "shape", "must have an axis, not be a scalar")
	case slices.ContainsFunc(listed, func(i int) bool { return i < -rank || i >= rank }):
		b.BadAttr("axes", "must be among the %d axes of x, not %s", rank, b.Case.Attrs["axes"])
	case (len(scales) == 0) == (len(sizes) == 0):
		b.Fail([]string{"attrs"}, `Resize needs either "scales" or "sizes"`)
	case len(sizes) > 0 && (len(sizes) != len(listed) || slices.Min(sizes) < 0 || slices.Max(sizes) > tensor.MaxElements):
		b.BadAttr("sizes", "must list %d from 0 to 2^40, not %s", len(listed), b.Case.Attrs["sizes"])
	case len(scales) > 0 && (len(scales) != len(listed) || slices.ContainsFunc(scales, outOfRange)):
		b.BadAttr("scales", "must list %d from 2^-20 to 2^20, not %s", len(listed), b.Case.Attrs["scales"])
	}
	if !b.OK() {
		return nil
	}
	chosen := make([]*axis, len(listed))
	for k, i := range listed {
		chosen[k] = &axes[(i+rank)%rank]
		if len(scales) > 0 {
			chosen[k].scaleBy(float32(scales[k].Num))
		} else {
			chosen[k].scaleTo(sizes[k])
		}
	}
	if len(sizes) > 0 && policy != "stretch" {
		keepAspectRatio(chosen, policy == "not_larger")
	}
	return axes
}

func outOfRange(scale formula.Value) bool {
	return scale.Kind != formula.Number || scale.Num < 0x1p-20 || scale.Num > 0x1p20
}

func (c call) list(of func(axis) int) tensor.Shape { return lists.Map(c.axes, of) }

func (c call) define(b *op.Binder) {
	for name, of := range map[string]func(axis) int{
		"inputSize":  func(a axis) int { return a.in },
		"outputSize": func(a axis) int { return a.out },
		"slopes":     func(a axis) int { return a.slope },
		"offsets":    func(a axis) int { return a.offset },
		"divisors":   func(a axis) int { return a.divisor },
		"taps":       func(a axis) int { return a.taps },
	} {
		b.Sizes[name] = formula.Ints(c.list(of))
	}
	narrowing := formula.ListOf(c.axes, func(a axis) formula.Value { return formula.Num(a.narrowing) })
	b.Sizes["narrowing"], b.Sizes["cubicA"] = narrowing, formula.Num(c.cubicA)
	b.Define(map[string]int{"rank": len(c.axes), "spanned": c.list(axis.span).Count()},
		map[string]bool{"nearest": c.mode == "nearest", "cubic": c.mode == "cubic", "excludesOutside": c.excludesOutside})
}
