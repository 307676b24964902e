package norms

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

var batchNorm = &op.Operator{
	Name: "BatchNormalization", Domain: op.ONNXDomain,
	Inputs: []op.Param{
		{Name: "x", ONNX: "X"},
		{Name: "scale", Weight: true},
		{Name: "shift", ONNX: "B", Weight: true},
		{Name: "inputMean", ONNX: "input_mean", Weight: true},
		{Name: "inputVar", ONNX: "input_var", Weight: true},
	},
	Outputs: []op.Param{
		{Name: "y", ONNX: "Y"},
		{Name: "running_mean", Optional: true, Unsupported: true},
		{Name: "running_var", Optional: true, Unsupported: true},
	},
	Attrs: []op.Attr{
		usualEpsilon,
		{Name: "momentum", Type: op.Float, Optional: true},
		{Name: "training_mode", Optional: true, Only: []formula.Value{formula.Num(0)}},
		{Name: "spatial", Optional: true, Only: []formula.Value{formula.Num(1)}},
	},
	Contract: bindBatch,
	Draw:     drawBatch,
}

func bindBatch(b *op.Binder) {
	x := b.FloatInput("x")
	channels, inner := 1, 1
	if len(x.Shape) > 1 {
		channels, inner = x.Shape[1], x.Shape[2:].Count()
	}
	for _, name := range []string{"scale", "shift", "inputMean", "inputVar"} {
		b.Shape(b.FloatInput(name), channels)
	}
	b.Output("y", x.DType, x.Shape)
	epsilon := b.Epsilon("epsilon")
	b.Define(map[string]int{"channels": channels, "inner": inner}, nil)
	b.Sizes["epsilon"] = formula.Num(epsilon)
	b.Bytes = b.SizeOfAll()
	b.Valid["scale"], b.Valid["inputVar"] = usualScales, usualScales
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		x, scale, shift, mean, variance := in("x"), in("scale"), in("shift"), in("inputMean"), in("inputVar")
		return func(i int) op.Element {
			c := i / inner % channels
			factor := scale.At(c) / math.Sqrt(variance.At(c)+epsilon)
			// A kernel may fold the mean into the shift, so the error goes with the terms and not with their sum.
			magnitude := (math.Abs(x.At(i))+math.Abs(mean.At(c)))*math.Abs(factor) + math.Abs(shift.At(c))
			return op.Element{Value: (x.At(i)-mean.At(c))*factor + shift.At(c), Slack: roundings * op.SingleRounding * magnitude}
		}
	}
}
