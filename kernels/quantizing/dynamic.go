package quantizing

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

var dynamic = &op.Operator{
	Name: "DynamicQuantizeLinear", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "x"}},
	Outputs:  []op.Param{{Name: "y"}, {Name: "scale", ONNX: "y_scale"}, {Name: "zeroPoint", ONNX: "y_zero_point"}},
	Contract: bindDynamic,
	Draw:     drawDynamic,
}

func bindDynamic(b *op.Binder) {
	x := b.Input("x", tensor.Float32)
	count := x.Count()
	defineCodes(b, tensor.Uint8, x)
	b.Output("scale", tensor.Float32, tensor.Shape{})
	b.Output("zeroPoint", tensor.Uint8, tensor.Shape{})
	b.Bytes, b.Flops, b.Terms = b.SizeOfAll(), 4*float64(count), 3
	b.Reference = func(in op.Inputs, output string) func(int) op.Element {
		x := in("x")
		var least, most float64
		for i := range count {
			least, most = min(least, x.At(i)), max(most, x.At(i))
		}
		scale := 1.0
		if most > least {
			scale = float64((float32(most) - float32(least)) / 255)
		}
		zeroPoint := encode(tensor.Uint8, -least, scale, 0)
		switch output {
		case "scale":
			return func(int) op.Element { return op.Element{Value: scale, Exact: true} }
		case "zeroPoint":
			return func(int) op.Element { return zeroPoint }
		}
		return func(i int) op.Element { return encode(tensor.Uint8, x.At(i), scale, zeroPoint.Value) }
	}
}
