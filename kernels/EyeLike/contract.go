// Package eyelike is the operator EyeLike.
package eyelike

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "EyeLike", Domain: op.ONNXDomain, Words: []string{"eye", "diagonal"},
	Inputs:   []op.Param{{Name: "input"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "k", Default: formula.Num(0)}, {Name: "dtype", Optional: true}},
	Contract: bind,
	Draw:     draw,
}

const onnxBFloat16 = 16

func bind(b *op.Binder) {
	k := b.Integer("k")
	input := b.Input("input")
	if input.DType.Bits() < 8 {
		b.BadTensor(input, "dtype", "EyeLike does not take %s", input.DType)
	}
	if len(input.Shape) != 2 {
		b.BadTensor(input, "shape", "must be [rows, cols], not %s", input.Shape)
	}
	dtype := input.DType
	if _, given := b.Case.Attrs["dtype"]; given {
		code := b.OneOf("dtype", 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, onnxBFloat16)
		if code == onnxBFloat16 {
			b.Case.Unsupported = "the output has type bfloat16, which wgslbench does not support"
			return
		}
		dtype, _ = tensor.FromONNX(code)
	}
	if !b.OK() {
		return
	}
	b.Output("output", dtype, input.Shape)

	// A diagonal further out is as empty as these, and would not fit a shader's integers.
	rows, cols := input.Shape[0], input.Shape[1]
	k = min(max(k, -rows), cols)
	firstRow, firstCol := max(-k, 0), max(k, 0)
	one := dtype.Encode(1)
	b.Define(map[string]int{
		"rows": rows, "cols": cols, "k": k,
		"firstOne": firstRow*cols + firstCol, "ones": min(rows-firstRow, cols-firstCol),
		"elementBytes": dtype.Bits() / 8, "oneLow": int(uint32(one)), "oneHigh": int(one >> 32),
	}, nil)
	b.Bytes, b.Unread = b.SizeOf("output"), []string{"input"}
	b.Reference = func(op.Inputs, string) func(int) op.Element {
		return func(i int) op.Element {
			if i%cols-i/cols == k {
				return op.Element{Value: 1, Exact: true}
			}
			return op.Element{Exact: true}
		}
	}
}
