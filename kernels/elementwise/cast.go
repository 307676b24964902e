package elementwise

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

var cast = &op.Operator{
	Name: "Cast", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "x", ONNX: "input"}},
	Outputs: []op.Param{{Name: "y", ONNX: "output"}},
	Attrs: []op.Attr{
		{Name: "to"},
		// These two bear only on 8-bit floats.
		{Name: "saturate", Optional: true, Only: []formula.Value{formula.Num(0), formula.Num(1)}},
		{Name: "round_mode", Type: op.String, Optional: true, Only: []formula.Value{formula.Str("up"), formula.Str("down"), formula.Str("nearest")}},
	},
	Contract: bindCast,
	Draw:     drawCast,
}

func bindCast(b *op.Binder) {
	code := b.IntegerIf("to", "the ONNX code of a type, such as 1 for float32 or 10 for float16", func(n int) bool { return n > 0 })
	from := b.Input("x").DType
	to, known := tensor.FromONNX(code)
	if !known {
		b.Lacks("to = %d", code)
		return
	}
	if !slices.Contains(op.FloatTypes, from) || !slices.Contains(op.FloatTypes, to) {
		b.Lacks("%s to %s", from, to)
	}
	// WGSL may round to either neighbour, which is the one ulp that every inexact element has.
	bindUnary(b, to, func(x float64) op.Element { return op.Element{Value: x, Exact: to.Bits() >= from.Bits()} })
}
