package attentions

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// drawHeads draws the sizes and the tensors that both operators have.
func drawHeads(d *random.Drawer, groupHeads int, queryRank, keyRank int) (c call, dtype tensor.DType) {
	s := d.Sizes(6*random.SmallElements, 3*random.LargeElements, 2, 4, 140, 600, 130)
	c = call{B: s[0], G: s[1], H: s[1] * groupHeads, S: s[2], T: s[3], D: s[4]}
	if d.Common {
		c.D = tensor.CeilDiv(c.D, 8) * 8
	}
	c.Dv, dtype = random.Pick(d, c.D, c.D, d.Size(130)), d.FloatType()
	d.SometimesEmpty(&c.B, &c.S)
	if d.OneIn(3) {
		c.P = d.IntN(c.T)
		d.Input("pastKey", dtype, c.B, c.G, c.P, c.D)
		d.Input("pastValue", dtype, c.B, c.G, c.P, c.Dv)
	}
	shape := func(rank, heads, tokens, width int) []int {
		if rank == 3 {
			return []int{c.B, tokens, heads * width}
		}
		return []int{c.B, heads, tokens, width}
	}
	d.Input("query", dtype, shape(queryRank, c.H, c.S, c.D)...)
	d.Input("key", dtype, shape(keyRank, c.G, c.T-c.P, c.D)...)
	d.Activations("value", dtype, shape(keyRank, c.G, c.T-c.P, c.Dv)...)
	if d.OneIn(3) {
		d.Attrs["scale"] = formula.Num(random.Pick(d, 0.05, 0.25, 1))
	}
	return c, dtype
}

func drawStandard(d *random.Drawer) {
	rank := random.Pick(d, 3, 4)
	c, dtype := drawHeads(d, random.Pick(d, 1, 1, 2, 3), rank, rank)
	if rank == 3 {
		d.Attrs["q_num_heads"], d.Attrs["kv_num_heads"] = formula.Num(c.H), formula.Num(c.G)
	}
	d.Attr("is_causal", random.Pick(d, 0, 0, 1), 0)
	if d.OneIn(4) { // these must change nothing
		d.Attrs["softmax_precision"], d.Attrs["qk_matmul_output_mode"] = formula.Num(random.Pick(d, tensor.Float32, dtype).ONNX()), formula.Num(d.IntN(4))
	}
	if d.OneIn(4) {
		d.Attrs["softcap"] = formula.Num(random.Pick(d, 2, 50))
	}
	if d.OneIn(2) {
		keys := c.T
		if d.Rarely() {
			keys = d.Size(c.T)
		}
		shape := []int{random.Pick(d, 1, c.B), random.Pick(d, 1, c.H), random.Pick(d, 1, c.S, c.S), keys}
		d.Input("mask", random.Pick(d, dtype, tensor.Bool), shape[d.IntN(3):]...)
	}
}

func drawMultiHead(d *random.Drawer) {
	c, dtype := drawHeads(d, 1, 3, random.Pick(d, 3, 3, 4))
	d.Attrs["num_heads"] = formula.Num(c.H)
	d.Attr("unidirectional", random.Pick(d, 0, 0, 1), 0)
	if d.OneIn(2) {
		d.Input("bias", dtype, c.H*(2*c.D+c.Dv))
	}
	if d.OneIn(3) {
		d.Input("mask", dtype, random.Pick(d, 1, c.B), random.Pick(d, 1, c.H), c.S, c.T)
	}
	if d.OneIn(2) {
		d.Input("paddingMask", tensor.Int32, random.Pick(d, []int{c.B}, []int{2 * c.B}, []int{c.B, c.T}, []int{c.B, c.S, c.T})...)
		d.Attrs["mask_filter_value"] = formula.Num(random.Pick(d, -10000, -3.4e38, -3))
	}
}
