package gemm

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// mostWeights keeps a case of few rows small enough for a software adapter.
const mostWeights = 6 << 20

func draw(d *random.Drawer) {
	s := d.Sizes(random.SmallProducts, random.LargeProducts, random.Pick(d, 1, 4, 33, 270), 2100, 4200)
	M, N, K := s[0], min(s[1], mostWeights/s[2]), s[2]
	if d.Common && d.OneIn(2) { // as in real models
		K, N = tensor.CeilDiv(K, 8)*8, tensor.CeilDiv(N, 8)*8
	}
	d.SometimesEmpty(&M, &N, &K)
	a, b := []int{M, K}, []int{K, N}
	if d.Rarely() {
		a, d.Attrs["transA"] = []int{K, M}, formula.Num(1)
	}
	if d.OneIn(2) {
		b, d.Attrs["transB"] = []int{N, K}, formula.Num(1)
	}
	if d.OneIn(4) {
		d.Attrs["alpha"], d.Attrs["beta"] = formula.Num(random.Pick(d, 0.125, -1.5)), formula.Num(random.Pick(d, 0, 0.35, -2))
	}
	dtype := d.FloatType()
	d.Activations("a", dtype, a...)
	d.Input("b", dtype, b...)
	if !d.OneIn(4) {
		d.Input("c", dtype, random.Pick(d, []int{N}, []int{N}, []int{1, N}, []int{M, 1}, []int{M, N}, []int{})...)
	}
}
