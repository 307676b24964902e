// Package elementwise has the operators whose every output element depends on one element of each input.
package elementwise

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = []*op.Operator{
	arithmetic("Add", func(a, b float64) op.Element { return op.Element{Value: a + b} }),
	arithmetic("Sub", func(a, b float64) op.Element { return op.Element{Value: a - b} }),
	arithmetic("Mul", func(a, b float64) op.Element { return op.Element{Value: a * b} }),
	arithmetic("Div", divide),
	activation("Sigmoid", "X", "Y", sigmoid),
	activation("Tanh", "input", "output", tanh),
	gelu,
	cast,
}

// divide has the 2.5 ulps that WGSL allows a quotient. The other three are rounded correctly.
func divide(a, b float64) op.Element {
	return op.Element{Value: a / b, Slack: 2.5 * 2 * op.SingleRounding * math.Abs(a/b)}
}

func arithmetic(name string, combine func(a, b float64) op.Element) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain,
		Inputs:   []op.Param{{Name: "a", ONNX: "A"}, {Name: "b", ONNX: "B"}},
		Outputs:  []op.Param{{Name: "c", ONNX: "C"}},
		Contract: func(b *op.Binder) { bindArithmetic(b, combine) },
		Draw:     drawArithmetic,
	}
}

func bindArithmetic(b *op.Binder, combine func(a, b float64) op.Element) {
	left := b.Input("a")
	right := b.InputLike("b", left)
	if !slices.Contains(op.FloatTypes, left.DType) {
		b.Lacks("%s", left.DType)
	}
	shape, ok := tensor.Broadcast(left.Shape, right.Shape)
	if !ok {
		b.BadTensor(right, "shape", "%s does not broadcast with the %s of a", right.Shape, left.Shape)
		return
	}
	if b.Output("c", left.DType, shape); !b.OK() {
		return
	}

	walk := op.NewWalk(shape, left.Shape.Strides(shape), right.Shape.Strides(shape))
	b.Define(map[string]int{"count": shape.Count(), "rank": len(walk.Dims)}, nil)
	b.Sizes["dims"] = formula.Ints(walk.Dims)
	b.Sizes["stridesA"], b.Sizes["stridesB"] = formula.Ints(walk.Strides[0]), formula.Ints(walk.Strides[1])
	b.Bytes, b.Flops = b.SizeOf("a", "b", "c"), float64(shape.Count())
	if b.Case.Op == "Div" {
		b.Valid["b"] = gen.Spec{Kind: gen.Uniform, Min: 0.25, Max: 4}
	}
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		left, right := in("a"), in("b")
		return func(i int) op.Element { return combine(left.At(walk.Offset(0, i)), right.At(walk.Offset(1, i))) }
	}
}
