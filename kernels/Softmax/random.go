package softmax

import "example.com/wgslbench/internal/cases/random"

func draw(d *random.Drawer) {
	shape, axis := d.Rows()
	d.Attr("axis", random.Pick(d, axis, axis-len(shape)), -1)
	d.Activations("x", d.FloatType(), shape...)
}
