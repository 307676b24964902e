package matmul

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
)

// mostWeights keeps a case of few rows small enough for a software adapter.
const mostWeights = 6 << 20

func draw(d *random.Drawer) {
	s := d.Sizes(random.SmallProducts, random.LargeProducts, random.Pick(d, 1, 1, 12), random.Pick(d, 4, 33, 270), 2100, 4200)
	batches, M, N, K := s[0], s[1], s[2], s[3]
	N = min(N, mostWeights/(batches*K))
	if d.Common && d.OneIn(2) { // as in real models
		K, N = tensor.CeilDiv(K, 8)*8, tensor.CeilDiv(N, 8)*8
	}
	d.SometimesEmpty(&batches, &M, &N, &K)

	// Either operand may lack the first axes, or be broadcast along one.
	var aBatch, bBatch []int
	if batches != 1 || d.OneIn(4) {
		aBatch = d.Factors(batches)
		bBatch = slices.Clone(aBatch)
		for axis := range aBatch {
			if d.OneIn(3) {
				random.Pick(d, aBatch, bBatch)[axis] = 1
			}
		}
		if shorter := random.Pick(d, &aBatch, &bBatch); d.OneIn(3) {
			*shorter = (*shorter)[1:]
		}
	}
	a, b := append(aBatch, M, K), append(bBatch, K, N)
	if M == 1 && d.OneIn(3) {
		a = []int{K}
	}
	if N == 1 && d.OneIn(2) {
		b = []int{K}
	}
	dtype := d.FloatType()
	d.Activations("a", dtype, a...)
	d.Input("b", dtype, b...)
}
