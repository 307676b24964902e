package pools

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/window"
)

// mostInputs keeps a case small enough for a software adapter.
const mostInputs = 1 << 22

func draw(d *random.Drawer) {
	size := window.DrawSize(d)
	s := d.Sizes(random.SmallElements, random.LargeElements, 3, 600, 4200)
	pixels := window.DrawPlaces(d, size, s[2])
	s[1] = max(min(s[1], mostInputs/(s[0]*pixels.Count())), 1)
	d.SometimesEmpty(&s[0], &s[1])
	d.Attrs["kernel_shape"] = formula.Ints(size)
	d.Attr("ceil_mode", d.IntN(2), 0)
	d.Activations("x", d.FloatType(), slices.Concat(s[:2], pixels)...)
}

func drawAverage(d *random.Drawer) {
	draw(d)
	d.Attr("count_include_pad", d.IntN(2), 0)
}
