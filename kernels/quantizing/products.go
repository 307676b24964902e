package quantizing

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	conv "example.com/wgslbench/kernels/Conv"
	matmul "example.com/wgslbench/kernels/MatMul"
)

var (
	matMulInteger = integerProduct{matmul.Operator, [2]factor{
		{name: "a", zeroPoint: "aZeroPoint", axis: -2},
		{name: "b", zeroPoint: "bZeroPoint", axis: -1},
	}}.operator()
	convInteger = integerProduct{conv.Operators[0], [2]factor{
		{name: "x", zeroPoint: "xZeroPoint", onlyOne: true},
		{name: "w", zeroPoint: "wZeroPoint", axis: 0},
	}}.operator()
)

// integerProduct is an operator on floats, applied to codes less their zero points. It has that one's shapes, sizes and reference.
type integerProduct struct {
	ofFloats *op.Operator
	factors  [2]factor
}

// factor has one zero point or, unless onlyOne, one for each place along an axis.
type factor struct {
	name, zeroPoint string
	axis            int
	onlyOne         bool
}

func (p integerProduct) operator() *op.Operator {
	o := &op.Operator{
		Name: p.ofFloats.Name + "Integer", Domain: op.ONNXDomain,
		Inputs: slices.Clone(p.ofFloats.Inputs[:2]), Outputs: p.ofFloats.Outputs, Attrs: p.ofFloats.Attrs,
		Contract: p.bind, Draw: p.draw,
	}
	for i, f := range p.factors {
		o.Inputs = append(o.Inputs, op.Param{Name: f.zeroPoint, ONNX: f.name + "_zero_point", Optional: true, Weight: o.Inputs[i].Weight})
	}
	return o
}

// axisIn gives the axis along which the zero points may differ.
func (f factor) axisIn(shape tensor.Shape) (axis int, ok bool) {
	if f.onlyOne || len(shape) < 2 {
		return 0, false
	}
	return (f.axis + len(shape)) % len(shape), true
}

// zeroPoints says that element i of a factor has zero point i / step % count.
type zeroPoints struct{ step, count int }

func (f factor) readZeroPoints(b *op.Binder) zeroPoints {
	codes := b.Input(f.name)
	z, t := zeroPoints{1, 0}, b.InputLike(f.zeroPoint, codes)
	switch axis, ok := f.axisIn(codes.Shape); {
	case t == nil:
	case t.Count() == 1:
		z.count = 1
	case ok && slices.Equal(t.Shape, codes.Shape[axis:axis+1]):
		z = zeroPoints{max(codes.Shape[axis+1:].Count(), 1), t.Count()}
	case len(t.Shape) > 1:
		b.Lacks("a %s of shape %s", f.zeroPoint, t.Shape)
	default:
		b.BadTensor(t, "shape", "%s does not fit the shape %s of %s", t.Shape, codes.Shape, f.name)
	}
	b.Define(map[string]int{f.zeroPoint + "s": z.count, f.zeroPoint + "Step": z.step}, nil)
	return z
}

func (p integerProduct) bind(b *op.Binder) {
	twin := &casefile.Case{Attrs: b.Case.Attrs}
	for _, f := range p.factors {
		twin.Inputs = append(twin.Inputs, casefile.Tensor{Name: f.name, DType: tensor.Float32, Shape: b.Input(f.name, byteTypes...).Shape})
	}
	call, faults := p.ofFloats.Bind(twin)
	for _, fault := range faults {
		b.Fail(fault.Field, "%s", fault.Message)
	}
	if !b.OK() {
		return
	}
	b.Case.Unsupported = call.Case.Unsupported
	if b.Case.Unsupported != "" {
		return
	}
	maps.Copy(b.Sizes, call.Sizes)
	zeros := [2]zeroPoints{p.factors[0].readZeroPoints(b), p.factors[1].readZeroPoints(b)}
	b.Output("y", tensor.Int32, call.Case.Tensor("y").Shape)
	b.Bytes = b.SizeOfAll()
	b.Flops, b.ByteFactors, b.Terms = call.Flops, true, call.Terms
	b.Reference = func(in op.Inputs, output string) func(int) op.Element {
		centred := map[string]*gen.Reader{}
		for i, f := range p.factors {
			centred[f.name] = zeros[i].subtractedFrom(in(f.name), in(f.zeroPoint), twin.Inputs[i].Count())
		}
		sum := call.Reference(func(name string) *gen.Reader { return centred[name] }, output)
		return func(i int) op.Element { return op.Wrapped(tensor.Int32, int64(sum(i).Value)) }
	}
}

func (z zeroPoints) subtractedFrom(codes, points *gen.Reader, count int) *gen.Reader {
	return gen.NewReader(tensor.Float32, count, func(i int) uint64 {
		if z.count == 0 {
			return tensor.Float32.Encode(codes.At(i))
		}
		return tensor.Float32.Encode(codes.At(i) - points.At(i/z.step%z.count))
	})
}

func (p integerProduct) draw(d *random.Drawer) {
	p.ofFloats.Draw(d)
	drawn := maps.Clone(d.Inputs)
	clear(d.Inputs)
	d.Unbounded = nil
	for _, f := range p.factors {
		dtype, shape := random.Pick(d, byteTypes...), drawn[f.name].Shape
		d.Input(f.name, dtype, shape...)
		if axis, ok := f.axisIn(shape); ok && d.OneIn(3) {
			d.Input(f.zeroPoint, dtype, shape[axis])
		} else if !d.OneIn(4) {
			d.Input(f.zeroPoint, dtype)
		}
	}
}
