package causalconv

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	K := random.Pick(d, 2, 3, 4, 4, d.Size(18), d.Size(40), d.Size(300))
	steps := random.Pick(d, 1, 9, 1100, 4200, 4200) // a decode step, a few tokens, or a prompt
	if d.Large {
		steps = 4200
	}
	s := d.Sizes(min(random.SmallElements, random.SmallProducts/K), max(min(random.LargeElements, random.LargeProducts/K), 1), 3, 1100, steps)
	B, C, L := s[0], s[1], s[2]
	d.SometimesEmpty(&B, &C, &L)
	if d.OneIn(12) {
		K = 1
	}
	dilation, window, last := 1, 0, 0
	if d.Rarely() {
		dilation = random.Pick(d, 2, 3, 5)
	}
	if d.Rarely() && B*C*K < random.SmallElements {
		window = 1 + d.IntN(8)
	}
	P := (K - 1) * dilation
	input, state := []int{B, C, L}, []int{B, C, P}
	if d.Rarely() {
		channels := d.Factors(C)
		last, input, state = 1, append([]int{B, L}, channels...), append([]int{B, P}, channels...)
	}
	if window > 0 {
		state = slices.Insert(state, 0, window)
	}
	d.Attr("dilation", dilation, 1)
	d.Attr("state_window", window, 0)
	d.Attr("channels_last", last, 0)
	d.Attr("ndim", 1, 1)
	if !d.OneIn(4) {
		d.Attrs["activation"] = formula.Str(random.Pick(d, "none", "silu", "silu", "swish"))
	}
	dtype := d.FloatType()
	d.Activations("inputT", dtype, input...)
	d.Input("weightT", dtype, C, 1, K)
	if d.OneIn(2) {
		d.Input("biasT", dtype, C)
	}
	if !d.OneIn(3) {
		d.Input("pastStateT", dtype, state...)
	}
}
