package op

import (
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

var eyeLike = &Operator{
	Name: "EyeLike", Domain: "ai.onnx", Words: []string{"eye", "diagonal"},
	Inputs:  []Param{{Name: "input"}},
	Outputs: []Param{{Name: "output"}},
	Attrs:   []Attr{{Name: "k", Default: formula.Num(0)}, {Name: "dtype", Optional: true}},
	bind:    bindEyeLike,
}

const onnxBFloat16 = 16

func bindEyeLike(b *binder) {
	k := b.integer("k")
	input := b.input("input")
	if input.DType.Bits() < 8 {
		b.badTensor(input, "dtype", "EyeLike does not take %s", input.DType)
	}
	if len(input.Shape) != 2 {
		b.badTensor(input, "shape", "must be [rows, cols], not %s", input.Shape)
	}
	dtype := input.DType
	if _, given := b.Case.Attrs["dtype"]; given {
		code := b.oneOf("dtype", 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, onnxBFloat16)
		if code == onnxBFloat16 {
			b.Case.Unsupported = "the output has type bfloat16, which wgslbench does not support"
			return
		}
		dtype, _ = tensor.FromONNX(code)
	}
	if !b.ok() {
		return
	}
	b.output("output", dtype, input.Shape)

	// A diagonal further out is as empty as these, and would not fit a shader's integers.
	rows, cols := input.Shape[0], input.Shape[1]
	k = min(max(k, -rows), cols)
	firstRow, firstCol := max(-k, 0), max(k, 0)
	one := dtype.Encode(1)
	b.define(map[string]int{
		"rows": rows, "cols": cols, "k": k,
		"firstOne": firstRow*cols + firstCol, "ones": min(rows-firstRow, cols-firstCol),
		"elementBytes": dtype.Bits() / 8, "oneLow": int(uint32(one)), "oneHigh": int(one >> 32),
	}, nil)
	b.Bytes, b.Unread = b.bytes("output"), []string{"input"}
	b.Reference = func(Inputs, string) func(int) Element {
		return func(i int) Element {
			if i%cols-i/cols == k {
				return Element{Value: 1, Exact: true}
			}
			return Element{Exact: true}
		}
	}
}
