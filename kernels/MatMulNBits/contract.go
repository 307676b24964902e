// Package matmulnbits is the operator MatMulNBits.
package matmulnbits

import (
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "MatMulNBits", Domain: op.MicrosoftDomain, Words: []string{"nbits"},
	Inputs: []op.Param{
		{Name: "aT", ONNX: "A"},
		{Name: "bT", ONNX: "B", Weight: true},
		{Name: "scalesT", ONNX: "scales", Weight: true},
		{Name: "zeroPointsT", ONNX: "zero_points", Optional: true, Weight: true},
		{Name: "gIdxT", ONNX: "g_idx", Optional: true, Unsupported: true},
		{Name: "biasT", ONNX: "bias", Optional: true, Weight: true},
	},
	Outputs: []op.Param{{Name: "yT", ONNX: "Y"}},
	Attrs: []op.Attr{
		{Name: "K"}, {Name: "N"}, {Name: "block_size"},
		{Name: "bits", Default: formula.Num(4)},
		{Name: "accuracy_level", Default: formula.Num(0)},
		{Name: "weight_prepacked", Optional: true, Only: []formula.Value{formula.Num(0)}},
	},
	Contract: bind,
	Draw:     draw,
}

// int8Level is the accuracy_level that permits int8 activations.
const int8Level = 4

// call has N columns of K weights, each column padded to whole blocks.
type call struct {
	K, N            int
	bits, blockSize int
	packedZeros     bool
	half            bool
}

func (c call) blocks() int     { return tensor.CeilDiv(c.K, c.blockSize) }
func (c call) blockBytes() int { return c.blockSize * c.bits / 8 }

// roundedSteps is how many values of A share a scale where they are rounded to int8.
func (c call) roundedSteps() int { return min(32, c.blockSize) }

// zeroBytes is the size of one column's packed zero points.
func (c call) zeroBytes() int { return tensor.CeilDiv(c.blocks()*c.bits, 8) }

func bind(b *op.Binder) {
	a := b.Input("aT", op.FloatTypes...)
	codes, scales, bias := b.Input("bT", tensor.Uint8), b.InputLike("scalesT", a), b.InputLike("biasT", a)
	zeros := b.Input("zeroPointsT", tensor.Uint8, a.DType)
	c := call{
		K: b.Between("K", 1, tensor.MaxElements), N: b.Between("N", 1, tensor.MaxElements),
		bits: b.OneOf("bits", 2, 4, 8), blockSize: b.Between("block_size", 16, 1<<30),
		packedZeros: zeros != nil && zeros.DType == tensor.Uint8, half: a.DType == tensor.Float16,
	}
	level := b.Between("accuracy_level", 0, 4)
	if b.OK() && c.blockSize&(c.blockSize-1) != 0 {
		b.BadAttr("block_size", "must be a power of two, not %d", c.blockSize)
	}
	if b.OK() && !(tensor.Shape{c.K, c.N}).Fits() {
		b.BadAttr("K", "K times N is above the limit of 2^40")
	}
	if !b.OK() {
		return
	}

	if !slices.Equal(codes.Shape, tensor.Shape{c.N, c.blocks() * c.blockBytes()}) {
		b.Shape(codes, c.N, c.blocks(), c.blockBytes())
	}
	b.Shape(bias, c.N)
	tableOrFlat(b, scales, c.N, c.blocks())
	if c.packedZeros {
		tableOrFlat(b, zeros, c.N, c.zeroBytes())
	} else {
		tableOrFlat(b, zeros, c.N, c.blocks())
		b.Valid["zeroPointsT"] = gen.Spec{Kind: gen.Uniform, Max: float64(int(1)<<c.bits - 1)}
	}
	if len(a.Shape) == 0 || a.Shape.Last() != c.K {
		b.BadTensor(a, "shape", "must end in K = %d, not be %s", c.K, a.Shape)
		return
	}
	leading := a.Shape[:len(a.Shape)-1]
	b.Output("yT", a.DType, slices.Concat(leading, tensor.Shape{c.N}))
	if weights := c.N * c.blocks() * c.blockSize; b.OK() && weights > math.MaxUint32 {
		b.Case.Unsupported = fmt.Sprintf("bT has %d weights, more than a shader's 32-bit index can reach", weights)
	}

	M := leading.Count()
	b.Define(map[string]int{
		"M": M, "K": c.K, "N": c.N, "bits": c.bits, "blockSize": c.blockSize, "blocks": c.blocks(), "zeroBytes": c.zeroBytes(),
		"roundedSteps": c.roundedSteps(),
	}, map[string]bool{
		"float16": c.half, "packedZeros": c.packedZeros, "floatZeros": zeros != nil && !c.packedZeros, "hasBias": bias != nil,
		"int8Bound": false,
	})
	b.Bytes = b.SizeOfAll()
	b.Flops, b.MatrixUnits = 2*float64(M)*float64(c.K)*float64(c.N), c.half
	// Weights are of the same size whatever the codes' range.
	b.Valid["scalesT"] = gen.Spec{Kind: gen.Uniform, Min: 0.03 / float64(int(1)<<c.bits), Max: 0.16 / float64(int(1)<<c.bits)}
	b.LongSum = op.LongSum{Terms: c.K, Factors: []string{"aT"}, Linear: true}
	b.Terms, b.Reference = c.K, c.reference
	if level == int8Level {
		b.Int8.Reference = c.int8Reference
	}
}

// tableOrFlat checks a tensor that has a row for each column of the weights, or all those rows in one.
func tableOrFlat(b *op.Binder, t *casefile.Tensor, rows, width int) {
	table, flat := tensor.Shape{rows, width}, tensor.Shape{rows * width}
	if t != nil && !slices.Equal(t.Shape, table) && !slices.Equal(t.Shape, flat) {
		b.BadTensor(t, "shape", "must be %s or %s, not %s", table, flat, t.Shape)
	}
}
