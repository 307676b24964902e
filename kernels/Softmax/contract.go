// Package softmax has the operators Softmax and LogSoftmax.
package softmax

import (
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = []*op.Operator{operator("Softmax", false), operator("LogSoftmax", true)}

func operator(name string, logarithm bool) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain,
		Inputs:  []op.Param{{Name: "x", ONNX: "input"}},
		Outputs: []op.Param{{Name: "y", ONNX: "output"}},
		Attrs: []op.Attr{
			{Name: "axis", Default: formula.Num(-1)},
			{Name: "flatten", Optional: true, Only: []formula.Value{formula.Num(0), formula.Num(1)}},
		},
		Upgrade:  upgrade,
		Contract: func(b *op.Binder) { bind(b, logarithm) },
		Draw:     draw,
	}
}

// upgrade serves the opsets before 13, in which a row is the axis and all after it.
func upgrade(c *casefile.Case, opset int) {
	if opset >= 13 || len(c.Inputs) == 0 {
		return
	}
	if _, given := c.Attrs["axis"]; !given {
		c.Attrs["axis"] = formula.Num(1)
	}
	last := float64(len(c.Inputs[0].Shape) - 1)
	axis := c.Attrs["axis"].Num
	if axis == last || axis == -1 {
		c.Attrs["axis"] = formula.Num(-1)
	} else {
		c.Attrs["flatten"] = formula.Num(1)
	}
}

// call has rows of width elements that lie inner apart.
type call struct {
	width, inner int
	logarithm    bool
}

// row is what the elements of a row share: the greatest, and the sum of exp(x - top).
type row struct {
	top float64
	sum op.Element
}

func bind(b *op.Binder, logarithm bool) {
	x := b.FloatInput("x")
	axis := b.Axis("axis", x)
	if !b.OK() {
		return
	}
	b.Output("y", x.DType, x.Shape)
	c := call{width: x.Shape[axis], inner: x.Shape[axis+1:].Count(), logarithm: logarithm}
	if _, given := b.Case.Attrs["flatten"]; given && b.Integer("flatten") == 1 {
		c.width, c.inner = c.width*c.inner, 1
	}
	b.Define(map[string]int{"rows": x.Shape[:axis].Count() * c.inner, "width": c.width, "inner": c.inner}, nil)
	b.Bytes, b.Terms, b.Reference = b.SizeOfAll(), max(c.width, 1), c.reference
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	x := in("x")
	rowFrom := op.Remember(func(first int) row { return c.measure(x, first) })
	return func(i int) op.Element {
		r := rowFrom(i - i/c.inner%c.width*c.inner)
		below := r.top - x.At(i)
		if c.logarithm {
			return c.logOf(r, below)
		}
		value := math.Exp(-below) / r.sum.Value
		return op.Element{Value: value, Slack: value * (r.sum.Slack/r.sum.Value + c.roundings(below)*op.SingleRounding)}
	}
}

// roundings counts those of an element that lies so far below the top, apart from the sum's.
// WGSL allows exp(-d) 6 + 4d, and d itself is rounded once. In the sum, the terms' d is on average
// at most ln(width). The 48 cover those two exp, the quotient, and two rescalings of each to another top.
func (c call) roundings(below float64) float64 {
	const vanishing = 200 // further below, the result is 0 in float32
	return 48 + 5*(min(below, vanishing)+math.Log(float64(c.width)))
}

// logOf has the sum's relative error as an absolute one. WGSL allows log 3 ulps, or 2^-21 near 1.
// A kernel may add the logarithm to the top before it subtracts, which rounds at the top's size.
func (c call) logOf(r row, below float64) op.Element {
	log := math.Log(r.sum.Value)
	roundings := c.roundings(0) + 8 + 7*log + below + math.Abs(r.top)
	return op.Element{Value: -below - log, Slack: r.sum.Slack/r.sum.Value + roundings*op.SingleRounding}
}

func (c call) measure(x *gen.Reader, first int) row {
	top := math.Inf(-1)
	for j := range c.width {
		top = max(top, x.At(first+j*c.inner))
	}
	var sum op.Sum
	for j := range c.width {
		sum.Add(math.Exp(x.At(first+j*c.inner) - top))
	}
	return row{top, sum.Element(c.width)}
}
