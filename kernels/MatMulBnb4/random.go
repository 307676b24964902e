package matmulbnb4

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func draw(d *random.Drawer) {
	s := d.Sizes(random.SmallProducts, random.LargeProducts, random.Pick(d, 4, 33, 270), 2100, 4200)
	M, width, depth := s[0], s[1], s[2]
	if d.Common && d.OneIn(2) { // as in real models
		unit := random.Pick(d, 8, 16, 32, 64, 128)
		depth = tensor.CeilDiv(depth, unit) * unit
	}
	d.SometimesEmpty(&M)
	N, K, transB := width, depth, 1
	if d.Rarely() {
		N, K, transB = depth, width, 0
	}
	blockSize := random.Pick(d, 16, 32, 64, 64, 128, 256)
	d.Attrs = formula.Scope{
		"K": formula.Num(K), "N": formula.Num(N), "block_size": formula.Num(blockSize), "quant_type": formula.Num(d.IntN(2)),
	}
	d.Attr("transB", transB, 1)
	d.Attr("training_mode", random.Pick(d, 0, 0, 0, 1), 0)
	leading := d.Factors(M)
	if M == 1 && d.OneIn(4) {
		leading = nil
	}
	dtype, surplus := d.FloatType(), random.Pick(d, 0, 0, 0, 0, 3)
	d.Activations("aT", dtype, append(leading, depth)...)
	d.Input("bT", tensor.Uint8, tensor.CeilDiv(N*K, 2)+surplus)
	d.Input("absmaxT", dtype, tensor.CeilDiv(N*K, blockSize)+surplus)
}
