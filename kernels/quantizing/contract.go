// Package quantizing has the operators that turn floats into integer codes and back, and those that multiply such codes.
package quantizing

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = []*op.Operator{quantize, dequantize, dynamic, matMulInteger, convInteger}

var (
	byteTypes = []tensor.DType{tensor.Uint8, tensor.Int8}
	codeTypes = []tensor.DType{tensor.Uint8, tensor.Int8, tensor.Uint16, tensor.Int16, tensor.Uint4, tensor.Int4}

	scaleAttrs = []op.Attr{
		{Name: "axis", Default: formula.Num(1)},
		{Name: "block_size", Default: formula.Num(0)},
		{Name: "output_dtype", Default: formula.Num(0)},
	}
)

var quantize = &op.Operator{
	Name: "QuantizeLinear", Domain: op.ONNXDomain, AlsoIn: []string{op.MicrosoftDomain},
	Inputs:  []op.Param{{Name: "x"}, {Name: "scale", ONNX: "y_scale", Weight: true}, {Name: "zeroPoint", ONNX: "y_zero_point", Optional: true, Weight: true}},
	Outputs: []op.Param{{Name: "y"}},
	Attrs: append([]op.Attr{
		{Name: "saturate", Optional: true},
		{Name: "precision", Optional: true, Only: []formula.Value{formula.Num(0), formula.Num(1)}},
	}, scaleAttrs...),
	Contract: bindQuantize,
	Draw:     drawQuantize,
}

var dequantize = &op.Operator{
	Name: "DequantizeLinear", Domain: op.ONNXDomain, AlsoIn: []string{op.MicrosoftDomain},
	Inputs:   []op.Param{{Name: "x"}, {Name: "scale", ONNX: "x_scale", Weight: true}, {Name: "zeroPoint", ONNX: "x_zero_point", Optional: true, Weight: true}},
	Outputs:  []op.Param{{Name: "y"}},
	Attrs:    scaleAttrs,
	Contract: bindDequantize,
	Draw:     drawDequantize,
}

// scaling finds the scale of an element of x, which it sees as [outer, along, inner].
// The scales are one for all, one for each place along the axis, or one for each block there.
type scaling struct {
	along, inner, block int
	steps               [3]int
}

func readScaling(b *op.Binder) scaling {
	x, scale, zeroPoint := b.Input("x"), b.Input("scale", op.FloatTypes...), b.Input("zeroPoint")
	s := scaling{along: 1, inner: 1, block: 1}
	switch block := b.Between("block_size", 0, tensor.MaxElements); {
	case scale.Count() == 1 && len(scale.Shape) <= 1:
		if zeroPoint != nil && zeroPoint.Count() != 1 {
			b.BadTensor(zeroPoint, "shape", "must be one number, like scale, not %s", zeroPoint.Shape)
		}
	default:
		axis := b.Axis("axis", x)
		if !b.OK() {
			return s
		}
		s.along, s.inner, s.steps = x.Shape[axis], x.Shape[axis+1:].Count(), [3]int{0, 1, 0}
		shape := tensor.Shape{s.along}
		if block > 0 {
			shape = slices.Clone(x.Shape)
			shape[axis] = tensor.CeilDiv(s.along, block)
			s.block, s.steps = min(block, max(s.along, 1)), [3]int{shape[axis] * s.inner, s.inner, 1}
		}
		b.Shape(scale, shape...)
		b.Shape(zeroPoint, shape...)
	}
	b.Define(map[string]int{"along": s.along, "inner": s.inner, "block": s.block}, map[string]bool{"hasZeroPoint": zeroPoint != nil})
	b.Sizes["scaleSteps"] = formula.Ints(s.steps[:])
	b.Valid["scale"], b.Terms, b.Flops = op.BlockScales, 2, 2*float64(x.Count())
	return s
}

// reader gives the scale and the zero point of each element.
func (s scaling) reader(in op.Inputs) func(i int) (scale, zeroPoint float64) {
	scales, zeroPoints := in("scale"), in("zeroPoint")
	return func(i int) (float64, float64) {
		at := i/s.inner/s.along*s.steps[0] + i/s.inner%s.along/s.block*s.steps[1] + i%s.inner*s.steps[2]
		if zeroPoints == nil {
			return scales.At(at), 0
		}
		return scales.At(at), zeroPoints.At(at)
	}
}

// outputType reads output_dtype, which is 0 for the usual type.
func outputType(b *op.Binder, usual tensor.DType, allowed []tensor.DType) tensor.DType {
	code := b.Integer("output_dtype")
	dtype, _ := tensor.FromONNX(code)
	if code != 0 && !slices.Contains(allowed, dtype) {
		b.Lacks("output_dtype = %d", code)
	} else if code != 0 {
		return dtype
	}
	return usual
}

// encode divides in float32, as ONNX Runtime does. Any other rounding of the quotient would change some codes.
func encode(dtype tensor.DType, x, scale, zeroPoint float64) op.Element {
	least, most := dtype.Range()
	code := math.RoundToEven(float64(float32(x)/float32(scale))) + zeroPoint
	if math.IsNaN(code) {
		code = zeroPoint
	}
	return op.Element{Value: min(max(code, least), most), Exact: true}
}

func defineCodes(b *op.Binder, dtype tensor.DType, x *casefile.Tensor) {
	least, most := dtype.Range()
	b.Define(map[string]int{"leastCode": int(least), "mostCode": int(most)}, nil)
	b.Output("y", dtype, x.Shape)
}

func bindQuantize(b *op.Binder) {
	x, zeroPoint := b.Input("x", op.FloatTypes...), b.Input("zeroPoint", codeTypes...)
	s, dtype := readScaling(b), outputType(b, tensor.Uint8, codeTypes)
	if zeroPoint != nil {
		dtype = zeroPoint.DType
	}
	if !b.OK() {
		return
	}
	defineCodes(b, dtype, x)
	b.Bytes = b.SizeOfAll()
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		x, scalingOf := in("x"), s.reader(in)
		return func(i int) op.Element {
			scale, zeroPoint := scalingOf(i)
			return encode(dtype, x.At(i), scale, zeroPoint)
		}
	}
}

func bindDequantize(b *op.Binder) {
	x := b.Input("x", append([]tensor.DType{tensor.Int32}, codeTypes...)...)
	b.InputLike("zeroPoint", x)
	s := readScaling(b)
	dtype := outputType(b, b.Input("scale").DType, op.FloatTypes)
	if !b.OK() {
		return
	}
	b.Output("y", dtype, x.Shape)
	b.Bytes = b.SizeOfAll()
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		x, scalingOf := in("x"), s.reader(in)
		return func(i int) op.Element {
			scale, zeroPoint := scalingOf(i)
			var y op.Sum
			y.Add(x.At(i) * scale)
			y.Add(-zeroPoint * scale)
			return y.Element(1)
		}
	}
}
