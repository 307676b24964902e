package conv

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	K := random.Pick(d, 1, 3, 3, 4, d.Size(18), d.Size(40))
	steps := random.Pick(d, 4, 300, 4200)
	if d.Large {
		steps = 4200
	}
	s := d.Sizes(random.SmallElements, random.LargeElements, 3, 1100, steps)
	B, C, outL := s[0], s[1], s[2]
	d.SometimesEmpty(&B)
	stride, dilation := 1, 1
	if d.Rarely() {
		stride = random.Pick(d, 2, 3)
		d.Attrs["strides"] = formula.Ints([]int{stride})
	}
	if d.Rarely() {
		dilation = random.Pick(d, 2, 5)
		d.Attrs["dilations"] = formula.Ints([]int{dilation})
	}
	L := (outL-1)*stride + (K-1)*dilation + 1 + d.IntN(stride)
	if d.OneIn(4) {
		d.Attrs["auto_pad"] = formula.Str(random.Pick(d, "VALID", "SAME_UPPER", "SAME_LOWER"))
	} else if d.OneIn(2) {
		before := d.IntN(min(L, 2*K))
		after := d.IntN(min(L-before, K))
		L, d.Attrs["pads"] = L-before-after, formula.Ints([]int{before, after})
	}
	if d.OneIn(2) {
		d.Attrs["kernel_shape"] = formula.Ints([]int{K})
	}
	d.Attr("group", C, 1)
	dtype := d.FloatType()
	d.Activations("x", dtype, B, C, L)
	d.Input("w", dtype, C, 1, K)
	if d.OneIn(2) {
		d.Input("bias", dtype, C)
	}
}
