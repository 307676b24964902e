package random

import (
	"slices"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (d *drawer) conv() {
	K := pick(d, 2, 3, 4, 4, d.size(18), d.size(40), d.size(300))
	steps := pick(d, 1, 9, 1100, 4200, 4200) // a decode step, a few tokens, or a prompt
	if d.large {
		steps = 4200
	}
	s := d.sizes(min(smallElements, smallProducts/K), max(min(largeElements, largeProducts/K), 1), 3, 1100, steps)
	B, C, L := s[0], s[1], s[2]
	d.sometimesEmpty(&B, &C, &L)
	if d.oneIn(12) {
		K = 1
	}
	dilation, window, last := 1, 0, 0
	if d.rarely() {
		dilation = pick(d, 2, 3, 5)
	}
	if d.rarely() && B*C*K < smallElements {
		window = 1 + d.IntN(8)
	}
	P := (K - 1) * dilation
	input, state := []int{B, C, L}, []int{B, C, P}
	if d.rarely() {
		channels := d.factors(C)
		last, input, state = 1, append([]int{B, L}, channels...), append([]int{B, P}, channels...)
	}
	if window > 0 {
		state = slices.Insert(state, 0, window)
	}
	d.attr("dilation", dilation, 1)
	d.attr("state_window", window, 0)
	d.attr("channels_last", last, 0)
	d.attr("ndim", 1, 1)
	if !d.oneIn(4) {
		d.Attrs["activation"] = formula.Str(pick(d, "none", "silu", "silu", "swish"))
	}
	dtype := d.floatType()
	d.activations("inputT", dtype, input...)
	d.input("weightT", dtype, C, 1, K)
	if d.oneIn(2) {
		d.input("biasT", dtype, C)
	}
	if !d.oneIn(3) {
		d.input("pastStateT", dtype, state...)
	}
}

func (d *drawer) eyeLike() {
	s := d.sizes(4*smallElements, largeElements, 2100, 2100)
	rows, cols := s[0], s[1]
	d.sometimesEmpty(&rows, &cols)
	types := slices.DeleteFunc(tensor.DTypes(), func(t tensor.DType) bool { return t.Bits() < 8 })
	anywhere := d.IntN(rows+cols+1) - rows
	d.attr("k", pick(d, 0, 0, 1, -1, anywhere, anywhere, pick(d, cols-1, cols, 1-rows, -rows, 1<<32+1, -1<<32)), 0)
	if d.oneIn(2) {
		d.Attrs["dtype"] = formula.Num(pick(d, types...).ONNX())
	}
	d.input("input", pick(d, types...), rows, cols)
}

func (d *drawer) gather() {
	s := d.sizes(2*smallElements, largeElements, 600, pick(d, 1, 1, 1, 5), 4200)
	count, middle, cols := s[0], s[1], s[2]
	rows := d.size(max(min(300, largeElements/(middle*cols)), 1))
	d.sometimesEmpty(&count, &count, &rows, &cols)
	bits, blockSize := pick(d, 2, 4, 4, 8), pick(d, 16, 32, 32, 64, 128, 256, 1024)
	dtype, perElement, table := tensor.Uint8, 8/bits, []int{rows, cols}
	if middle > 1 || d.oneIn(10) {
		table = []int{rows, middle, cols}
	}
	rank := len(table)
	gatherAxis, quantizeAxis := 0, rank-1
	if !d.common {
		dtype, bits, perElement = pick(d, tensor.Int4, tensor.Uint4), 4, 1
		gatherAxis, quantizeAxis = d.IntN(rank), d.IntN(rank)
		table[0], table[gatherAxis] = table[gatherAxis], table[0]
	}
	table[rank-1] = ceilDiv(table[rank-1], perElement) * perElement
	along := func(axis, n int) []int { return slices.Replace(slices.Clone(table), axis, axis+1, n) }
	blocks := ceilDiv(table[quantizeAxis], blockSize)

	d.attr("bits", bits, 4)
	d.attr("block_size", blockSize, 128)
	d.attr("gather_axis", gatherAxis-pick(d, 0, 0, rank), 0)
	d.attr("quantize_axis", quantizeAxis-pick(d, 0, 0, rank), 1)
	d.input("dataT", dtype, along(rank-1, table[rank-1]/perElement)...)
	d.input("scalesT", d.floatType(), along(quantizeAxis, blocks)...)
	if scales := d.Inputs["scalesT"]; d.oneIn(4) {
		scales.Min, scales.Max = new(-1), new(1)
		d.Inputs["scalesT"] = scales
	}
	if d.oneIn(2) {
		d.input("zeroPointsT", dtype, along(quantizeAxis, ceilDiv(blocks, perElement))...)
	}
	if count == 1 && d.oneIn(2) {
		d.indices("indicesT", rows)
	} else {
		d.indices("indicesT", rows, d.factors(count)...)
	}
}

func (d *drawer) mrope() {
	s := d.sizes(smallElements, largeElements/2, 3, 33, 520, 130)
	B, heads, S, pairs := s[0], s[1], s[2], s[3]
	if d.common && !d.oneIn(4) { // as in real models
		pairs = ceilDiv(pairs, 4) * 4
	}
	d.sometimesEmpty(&B, &S)
	D, rotary, numHeads := 2*pairs, pick(d, 0, 0, 2*pairs), 0
	if d.oneIn(3) {
		D, rotary = D+pick(d, 1, 2, 4, 8, D), 2*pairs
	}
	x := []int{B, heads, S, D}
	if d.oneIn(2) {
		x = []int{B, S, heads * D}
	}
	if len(x) == 3 || rotary > 0 {
		numHeads = heads
	}
	rows, packed := max(S, 1)+pick(d, 0, 1, d.size(300)), 0
	if d.oneIn(5) {
		rows, packed = d.size(rows), 1
	}
	first := d.IntN(pairs + 1)
	second := d.IntN(pairs - first + 1)
	if d.oneIn(2) {
		first, second = pairs-pairs/3*2, pairs/3
	}

	d.Attrs["mrope_section"] = formula.Ints([]int{first, second, pairs - first - second})
	d.attr("mrope_layout", d.IntN(2), 0)
	d.attr("interleaved", d.IntN(2), 0)
	d.attr("rotary_embedding_dim", rotary, 0)
	d.attr("num_heads", numHeads, 0)
	d.attr("is_packed_batching", packed, 0)
	if d.oneIn(4) {
		d.Attrs["scale"] = formula.Num(pick(d, 0, 0.5, 1.25, 0.7071, -3))
	}
	dtype := d.floatType()
	d.activations("x", dtype, x...)
	d.indices("positionIds", rows, 3, B, S)
	d.input("cos", dtype, rows, pairs)
	d.input("sin", dtype, rows, pairs)
}

func (d *drawer) matMul() {
	s := d.sizes(smallProducts, largeProducts, pick(d, 4, 33, 270), 2100, 4200)
	M, width, depth := s[0], s[1], s[2]
	if d.common && d.oneIn(2) { // as in real models
		unit := pick(d, 8, 16, 32, 64, 128)
		depth = ceilDiv(depth, unit) * unit
	}
	d.sometimesEmpty(&M)
	N, K, transB := width, depth, 1
	if d.rarely() {
		N, K, transB = depth, width, 0
	}
	blockSize := pick(d, 16, 32, 64, 64, 128, 256)
	d.Attrs = formula.Scope{
		"K": formula.Num(K), "N": formula.Num(N), "block_size": formula.Num(blockSize), "quant_type": formula.Num(d.IntN(2)),
	}
	d.attr("transB", transB, 1)
	d.attr("training_mode", pick(d, 0, 0, 0, 1), 0)
	leading := d.factors(M)
	if M == 1 && d.oneIn(4) {
		leading = nil
	}
	dtype, surplus := d.floatType(), pick(d, 0, 0, 0, 0, 3)
	d.activations("aT", dtype, append(leading, depth)...)
	d.input("bT", tensor.Uint8, ceilDiv(N*K, 2)+surplus)
	d.input("absmaxT", dtype, ceilDiv(N*K, blockSize)+surplus)
}
