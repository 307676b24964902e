package quantizing

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func drawShape(d *random.Drawer) []int {
	shape := d.Sizes(random.SmallElements, random.LargeElements, 40, 300, 1100)
	if d.OneIn(2) {
		shape = random.Pick(d, []int{shape[0] * shape[1], shape[2]}, []int{tensor.Shape(shape).Count()})
	}
	d.SometimesEmpty(&shape[0])
	return shape
}

// drawScaling draws the scales, and perhaps zero points, for x of a shape.
func drawScaling(d *random.Drawer, shape []int, scaleType, codeType tensor.DType) {
	var scales []int
	if axis := d.IntN(len(shape)); d.OneIn(2) {
		d.Attrs["axis"], scales = formula.Num(axis-d.IntN(2)*len(shape)), shape[axis:axis+1]
		if block := d.Size(64); d.OneIn(2) {
			d.Attrs["block_size"], scales = formula.Num(block), slices.Clone(shape)
			scales[axis] = tensor.CeilDiv(shape[axis], block)
		}
	}
	d.Input("scale", scaleType, scales...)
	if !d.OneIn(3) {
		d.Input("zeroPoint", codeType, scales...)
	}
}

func drawCodeType(d *random.Drawer) tensor.DType {
	if d.Common {
		return random.Pick(d, byteTypes...)
	}
	return random.Pick(d, codeTypes...)
}

func drawQuantize(d *random.Drawer) {
	shape, dtype, codeType := drawShape(d), d.FloatType(), drawCodeType(d)
	d.Activations("x", dtype, shape...)
	drawScaling(d, shape, dtype, codeType)
	if d.OneIn(2) {
		d.Attrs["output_dtype"] = formula.Num(codeType.ONNX())
	}
	if d.OneIn(4) { // it matters only to float8
		d.Attrs["saturate"] = formula.Num(d.IntN(2))
	}
}

func drawDequantize(d *random.Drawer) {
	shape, codeType, scaleType := drawShape(d), drawCodeType(d), d.FloatType()
	if scaleType == tensor.Float32 && d.OneIn(6) { // as the biases of quantized layers are
		codeType = tensor.Int32
	}
	d.Input("x", codeType, shape...)
	drawScaling(d, shape, scaleType, codeType)
	if d.OneIn(4) {
		d.Attrs["output_dtype"] = formula.Num(scaleType.ONNX())
	}
}

func drawDynamic(d *random.Drawer) { d.Activations("x", tensor.Float32, drawShape(d)...) }
