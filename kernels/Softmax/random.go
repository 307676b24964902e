package softmax

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
)

func draw(d *random.Drawer) {
	var s []int
	// An element costs a whole row, so a small case has few or short rows.
	for s == nil || !d.Large && s[0]*s[1]*s[1]*s[2] > 2*random.SmallProducts {
		s = d.Sizes(random.SmallElements, random.LargeElements, 2100, random.Pick(d, 600, 9000, 170000), random.Pick(d, 1, 1, 5, 300))
	}
	d.SometimesEmpty(&s[0], &s[1], &s[2])
	before, after := d.Factors(s[0]), d.Factors(s[2])
	if s[0] == 1 && d.OneIn(2) {
		before = nil
	}
	if s[2] == 1 && !d.OneIn(4) {
		after = nil
	}
	d.Attr("axis", random.Pick(d, len(before), -1-len(after)), -1)
	d.Activations("x", d.FloatType(), slices.Concat(before, s[1:2], after)...)
}
