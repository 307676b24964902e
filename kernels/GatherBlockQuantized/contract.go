// Package gatherquantized is the operator GatherBlockQuantized.
package gatherquantized

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "GatherBlockQuantized", Domain: op.MicrosoftDomain, Words: []string{"gather"},
	Inputs: []op.Param{
		{Name: "dataT", ONNX: "data", Weight: true},
		{Name: "indicesT", ONNX: "indices", Index: true},
		{Name: "scalesT", ONNX: "scales", Weight: true},
		{Name: "zeroPointsT", ONNX: "zero_points", Weight: true, Optional: true},
	},
	Outputs: []op.Param{{Name: "outputT", ONNX: "output"}},
	Attrs: []op.Attr{
		{Name: "bits", Default: formula.Num(4)},
		{Name: "block_size", Default: formula.Num(128)},
		{Name: "gather_axis", Default: formula.Num(0)},
		{Name: "quantize_axis", Default: formula.Num(1)},
	},
	Contract: bind,
	Draw:     draw,
}

// call sees the table of values in two ways: as [outer, rows, inner]
// around the gather axis, and as [lines, cols, after] around the quantize axis.
type call struct {
	rows, inner, indexCount int
	cols, after             int
	bits, blockSize, blocks int
	perElement              int // values in one element of dataT
	zeroStride              int // zero points stored for each line, padding included
	defaultZero             int
}

func bind(b *op.Binder) {
	g := call{
		bits:      b.OneOf("bits", 2, 4, 8),
		blockSize: b.IntegerIf("block_size", "a power of two from 16 up", func(n int) bool { return n >= 16 && n&(n-1) == 0 }),
	}
	data := b.Input("dataT", tensor.Uint8, tensor.Int4, tensor.Uint4)
	indices, scales := b.Input("indicesT", op.IndexTypes...), b.Input("scalesT", op.FloatTypes...)
	zeros := b.InputLike("zeroPointsT", data)
	rank := len(data.Shape)
	if rank < 2 {
		b.BadTensor(data, "shape", "must have rank 2 or more, not %s", data.Shape)
		return
	}
	gatherAxis := b.Axis("gather_axis", data)
	quantizeAxis := b.Axis("quantize_axis", data)
	if !b.OK() {
		return
	}
	g.perElement = data.DType.Bits() / g.bits
	if data.DType == tensor.Uint8 {
		g.defaultZero = 1 << (g.bits - 1)
		if gatherAxis != 0 {
			b.BadAttr("gather_axis", "must be the first axis for uint8 data")
		}
		if quantizeAxis != rank-1 {
			b.BadAttr("quantize_axis", "must be the last axis, %d, for uint8 data", rank-1)
		}
	} else if g.bits != 4 {
		b.BadAttr("bits", "must be 4 for %s data, not %d", data.DType, g.bits)
	}
	if !b.OK() {
		return
	}

	table := slices.Clone(data.Shape)
	table[rank-1] *= g.perElement
	g.rows, g.inner, g.indexCount = table[gatherAxis], table[gatherAxis+1:].Count(), indices.Count()
	g.cols, g.after = table[quantizeAxis], table[quantizeAxis+1:].Count()
	g.blockSize = min(g.blockSize, 1<<31) // no row that can run is longer
	g.blocks = tensor.CeilDiv(g.cols, g.blockSize)
	g.zeroStride = tensor.CeilDiv(g.blocks, g.perElement) * g.perElement
	along := func(n int) tensor.Shape { return slices.Replace(slices.Clone(table), quantizeAxis, quantizeAxis+1, n) }
	b.Shape(scales, along(g.blocks)...)
	b.Shape(zeros, along(g.zeroStride/g.perElement)...)
	output := slices.Concat(table[:gatherAxis], indices.Shape, table[gatherAxis+1:])
	b.Output("outputT", scales.DType, output)
	if table.Count() >= 1<<32 {
		b.Case.Unsupported = fmt.Sprintf("the table has %d values, more than a shader's 32-bit index can reach", table.Count())
	}

	b.Define(map[string]int{
		"outer": table[:gatherAxis].Count(), "rows": g.rows, "inner": g.inner, "indexCount": g.indexCount,
		"cols": g.cols, "after": g.after, "bits": g.bits, "blockSize": g.blockSize, "blocks": g.blocks,
		"zeroStride": g.zeroStride, "defaultZero": g.defaultZero,
	}, map[string]bool{"hasZeroPoints": zeros != nil, "signedCodes": data.DType.IsSigned()})
	// A row that is asked for twice need be read only once.
	share := float64(min(g.indexCount, g.rows)) / float64(max(g.rows, 1))
	b.Bytes = share*b.SizeOf("dataT", "scalesT", "zeroPointsT") + b.SizeOf("indicesT", "outputT")
	b.Flops = float64(output.Count())
	b.Valid["indicesT"], b.Valid["scalesT"] = op.IndicesBelow(g.rows), op.BlockScales
	b.Widest["indicesT"] = op.IndicesFromBothEnds(g.rows)
	b.Reference = g.reference
}

// code reads value i of the data or the zero points. The lowest bits of a byte come first.
func (g call) code(packed *gen.Reader, i int) float64 {
	if g.perElement == 1 {
		return packed.At(i)
	}
	return float64(int(packed.At(i/g.perElement)) >> (i % g.perElement * g.bits) & (1<<g.bits - 1))
}

func (g call) reference(in op.Inputs, _ string) func(int) op.Element {
	data, indices, scales, zeros := in("dataT"), in("indicesT"), in("scalesT"), in("zeroPointsT")
	return func(i int) op.Element {
		row, ok := op.RowAt(indices.At(i/g.inner%g.indexCount), g.rows)
		if !ok {
			return op.Element{Exact: true}
		}
		at := (i/(g.inner*g.indexCount)*g.rows+row)*g.inner + i%g.inner
		line, block, rest := at/(g.cols*g.after), at/g.after%g.cols/g.blockSize, at%g.after
		zero := float64(g.defaultZero)
		if zeros != nil {
			zero = g.code(zeros, (line*g.zeroStride+block)*g.after+rest)
		}
		var product op.Sum
		scale := scales.At((line*g.blocks+block)*g.after + rest)
		// A kernel may scale the code and the zero point apart, and round each.
		product.Add(g.code(data, at) * scale)
		product.Add(-zero * scale)
		return product.Element(1)
	}
}
