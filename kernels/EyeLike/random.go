package eyelike

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	s := d.Sizes(4*random.SmallElements, random.LargeElements, 2100, 2100)
	rows, cols := s[0], s[1]
	d.SometimesEmpty(&rows, &cols)
	types := slices.DeleteFunc(tensor.DTypes(), func(t tensor.DType) bool { return t.Bits() < 8 })
	anywhere := d.IntN(rows+cols+1) - rows
	d.Attr("k", random.Pick(d, 0, 0, 1, -1, anywhere, anywhere, random.Pick(d, cols-1, cols, 1-rows, -rows, 1<<32+1, -1<<32)), 0)
	if d.OneIn(2) {
		d.Attrs["dtype"] = formula.Num(random.Pick(d, types...).ONNX())
	}
	d.Input("input", random.Pick(d, types...), rows, cols)
}
