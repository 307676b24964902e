// Package matmulbnb4 is the operator MatMulBnb4.
package matmulbnb4

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "MatMulBnb4", Domain: op.MicrosoftDomain, Words: []string{"bnb"},
	Inputs:  []op.Param{{Name: "aT", ONNX: "A"}, {Name: "bT", ONNX: "B", Weight: true}, {Name: "absmaxT", ONNX: "absmax", Weight: true}},
	Outputs: []op.Param{{Name: "yT", ONNX: "Y"}},
	Attrs: []op.Attr{
		{Name: "K"}, {Name: "N"}, {Name: "block_size"}, {Name: "quant_type"},
		{Name: "transB", Default: formula.Num(1)},
		{Name: "training_mode", Default: formula.Num(0)},
	},
	Contract: bind,
	Draw:     draw,
}

// codeBooks are indexed by quant_type: FP4, then NF4. The shaders have their
// own copy, so that a slip in either shows.
var codeBooks = [2][16]float32{
	{0, 1. / 192, 2. / 3, 1, 1. / 3, 0.5, 1. / 6, 0.25, 0, -1. / 192, -2. / 3, -1, -1. / 3, -0.5, -1. / 6, -0.25},
	{
		-1, -0.6961928, -0.52507305, -0.3949175, -0.28444138, -0.18477343, -0.091050036, 0,
		0.0795803, 0.1609302, 0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1,
	},
}

// call sums over depth to give width columns; the strides step through the N by K weights.
type call struct {
	depth, width             int
	depthStride, widthStride int
	blockSize, quantType     int
	half                     bool
}

func bind(b *op.Binder) {
	K, N := b.Between("K", 1, tensor.MaxElements), b.Between("N", 1, tensor.MaxElements)
	a := b.Input("aT", op.FloatTypes...)
	codes, absmax := b.Input("bT", tensor.Uint8), b.InputLike("absmaxT", a)
	m := call{
		depth: K, width: N, depthStride: 1, widthStride: K, half: a.DType == tensor.Float16,
		blockSize: b.OneOf("block_size", 16, 32, 64, 128, 256), quantType: b.OneOf("quant_type", 0, 1),
	}
	transB := b.Integer("transB") != 0
	if !transB {
		m.depth, m.width, m.depthStride, m.widthStride = N, K, K, 1
	}
	b.Integer("training_mode")
	if b.OK() && !(tensor.Shape{K, N}).Fits() {
		b.BadAttr("K", "K times N is above the limit of 2^40")
	}
	if !b.OK() {
		return
	}

	atLeast := func(t *casefile.Tensor, n int) {
		if t.Count() < n {
			b.BadTensor(t, "shape", "%s is too short: K = %d and N = %d need %d elements", t.Shape, K, N, n)
		}
	}
	atLeast(codes, tensor.CeilDiv(N*K, 2))
	atLeast(absmax, tensor.CeilDiv(N*K, m.blockSize))
	if len(a.Shape) == 0 || a.Shape.Last() != m.depth {
		b.BadTensor(a, "shape", "must end in %d, not be %s", m.depth, a.Shape)
		return
	}
	leading := a.Shape[:len(a.Shape)-1]
	b.Output("yT", a.DType, slices.Concat(leading, tensor.Shape{m.width}))

	M := leading.Count()
	b.Define(map[string]int{"M": M, "K": K, "N": N, "blockSize": m.blockSize, "quantType": m.quantType},
		map[string]bool{"transB": transB, "float16": m.half})
	b.Bytes = b.SizeOf("aT", "yT") + float64(tensor.CeilDiv(N*K, 2)+a.DType.Bytes(tensor.CeilDiv(N*K, m.blockSize)))
	b.Flops, b.MatrixUnits = 2*float64(M)*float64(K)*float64(N), m.half
	b.Valid["absmaxT"] = op.BlockScales
	b.LongSum = op.LongSum{Terms: m.depth, Factors: []string{"aT"}, Linear: true}
	b.Terms, b.Reference = m.depth, m.reference
}

func (m call) reference(in op.Inputs, _ string) func(int) op.Element {
	a, codes, absmax := in("aT"), in("bT"), in("absmaxT")
	book := &codeBooks[m.quantType]
	return func(i int) op.Element {
		row, f := i/m.width*m.depth, i%m.width*m.widthStride
		var y op.Sum
		for k := range m.depth {
			code := int(codes.At(f/2)) >> (4 - f&1*4) & 15 // the high half comes first
			y.Add(a.At(row+k) * float64(book[code]) * absmax.At(f/m.blockSize))
			f += m.depthStride
		}
		e := y.Element(m.depth)
		if m.half {
			e.Slack += y.HalfFactors()
		}
		return e
	}
}
