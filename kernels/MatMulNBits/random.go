package matmulnbits

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	s := d.Sizes(random.SmallProducts, random.LargeProducts, random.Pick(d, 1, 4, 4, 33, 33, 270, 270), 2100, 12000)
	M := s[0]
	c := call{N: s[1], K: s[2], bits: random.Pick(d, 2, 4, 4, 4, 8), blockSize: random.Pick(d, 16, 32, 32, 64, 128, 256)}
	if d.Common && d.OneIn(2) { // as in real models
		c.K = c.blocks() * c.blockSize
	}
	d.SometimesEmpty(&M)
	d.Attrs = formula.Scope{"K": formula.Num(c.K), "N": formula.Num(c.N), "block_size": formula.Num(c.blockSize)}
	d.Attr("bits", c.bits, 4)
	d.Attr("accuracy_level", random.Pick(d, 0, 1, 4), 0)

	leading := d.Factors(M)
	if M == 1 && d.OneIn(4) {
		leading = nil
	}
	perColumn := func(width int) []int { return random.Pick(d, []int{c.N, width}, []int{c.N * width}) }
	dtype := d.FloatType()
	d.Activations("aT", dtype, append(leading, c.K)...)
	d.Input("bT", tensor.Uint8, c.N, c.blocks(), c.blockBytes())
	d.Input("scalesT", dtype, perColumn(c.blocks())...)
	if d.OneIn(3) {
		d.Input("zeroPointsT", tensor.Uint8, perColumn(c.zeroBytes())...)
	} else if d.OneIn(4) {
		d.Input("zeroPointsT", dtype, perColumn(c.blocks())...)
	}
	if d.OneIn(3) {
		d.Input("biasT", dtype, c.N)
	}
}
