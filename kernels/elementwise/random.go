package elementwise

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
)

func drawShape(d *random.Drawer) []int {
	s := d.Sizes(random.SmallElements, random.LargeElements, 5, 40, 300, 4200)
	d.SometimesEmpty(&s[0], &s[3])
	if d.Large {
		return s
	}
	return s[random.Pick(d, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4):]
}

func drawArithmetic(d *random.Drawer) {
	shape := drawShape(d)
	shapes := [2][]int{slices.Clone(shape), slices.Clone(shape)}
	if !d.OneIn(3) {
		for axis := range shape {
			if side := d.IntN(3); side < 2 {
				shapes[side][axis] = 1
			}
		}
	}
	for side := range shapes {
		for len(shapes[side]) > 0 && shapes[side][0] == 1 && !d.OneIn(3) {
			shapes[side] = shapes[side][1:]
		}
	}
	dtype := d.FloatType()
	d.Activations("a", dtype, shapes[0]...)
	d.Input("b", dtype, shapes[1]...)
	if b := d.Inputs["b"]; d.OneIn(4) {
		b.Min, b.Max = new(-9), new(-1)
		d.Inputs["b"] = b
	}
}

func drawUnary(d *random.Drawer) { d.Activations("x", d.FloatType(), drawShape(d)...) }

func drawGelu(d *random.Drawer) {
	drawUnary(d)
	if !d.OneIn(4) {
		d.Attrs["approximate"] = formula.Str(random.Pick(d, "none", "tanh", "tanh"))
	}
}

func drawCast(d *random.Drawer) {
	drawUnary(d)
	d.Attrs["to"] = formula.Num(d.FloatType().ONNX())
}
