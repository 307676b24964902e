package elementwise

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// tanhError is the absolute error that WGSL allows tanh. It has no erf, whose usual approximations get the same.
const tanhError = 1e-5

// sigmoid has exp's 3 + 2|x| ulps, in proportion to exp's share of the divisor, and 3 for the sum and the quotient.
func sigmoid(x float64) op.Element {
	const vanishing = 200 // beyond this the result is 0 or 1 in float32
	value := 1 / (1 + math.Exp(-x))
	ulps := (3+2*min(math.Abs(x), vanishing))*(1-value) + 3
	return op.Element{Value: value, Slack: ulps * 2 * op.SingleRounding * value}
}

func tanh(x float64) op.Element { return op.Element{Value: math.Tanh(x), Slack: tanhError} }

// gated is x/2 * (1 + curve), for a curve from -1 to 1. The 8 roundings cover its argument, the sum and the products.
func gated(x, curve float64) op.Element {
	return op.Element{Value: x / 2 * (1 + curve), Slack: math.Abs(x) / 2 * (tanhError + 8*op.SingleRounding)}
}

func geluErf(x float64) op.Element { return gated(x, math.Erf(x/math.Sqrt2)) }

func geluTanh(x float64) op.Element {
	return gated(x, math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
}

func activation(name, onnxInput, onnxOutput string, function func(float64) op.Element) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain,
		Inputs:   []op.Param{{Name: "x", ONNX: onnxInput}},
		Outputs:  []op.Param{{Name: "y", ONNX: onnxOutput}},
		Contract: func(b *op.Binder) { bindUnary(b, b.FloatInput("x").DType, function) },
		Draw:     drawUnary,
	}
}

var gelu = &op.Operator{
	Name: "Gelu", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "x", ONNX: "X"}},
	Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
	Attrs:   []op.Attr{{Name: "approximate", Type: op.String, Default: formula.Str("none")}},
	Contract: func(b *op.Binder) {
		form := b.Case.Attrs["approximate"]
		function, known := map[string]func(float64) op.Element{"none": geluErf, "tanh": geluTanh}[form.Str]
		if !known {
			b.BadAttr("approximate", `must be "none" or "tanh", not %s`, form)
		}
		bindUnary(b, b.FloatInput("x").DType, function)
	},
	Draw: drawGelu,
}

// bindUnary gives y the shape of x.
func bindUnary(b *op.Binder, dtype tensor.DType, function func(float64) op.Element) {
	x := b.Input("x")
	b.Output("y", dtype, x.Shape)
	b.Define(map[string]int{"count": x.Count()}, nil)
	b.Bytes = b.SizeOf("x", "y")
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		x := in("x")
		return func(i int) op.Element { return function(x.At(i)) }
	}
}
