// Package softmax is the operator Softmax.
package softmax

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "Softmax", Domain: op.ONNXDomain, Since: 13,
	Inputs:   []op.Param{{Name: "x", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "y", ONNX: "output"}},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(-1)}},
	Contract: bind,
	Draw:     draw,
}

// call has rows of width elements that lie inner apart.
type call struct{ width, inner int }

// row is what the elements of a row share: the greatest, and the sum of exp(x - top).
type row struct {
	top float64
	sum op.Element
}

func bind(b *op.Binder) {
	x := b.FloatInput("x")
	axis := b.Axis("axis", x)
	if !b.OK() {
		return
	}
	b.Output("y", x.DType, x.Shape)
	c := call{width: x.Shape[axis], inner: x.Shape[axis+1:].Count()}
	b.Define(map[string]int{"rows": x.Shape[:axis].Count() * c.inner, "width": c.width, "inner": c.inner}, nil)
	b.Bytes, b.Terms, b.Reference = b.SizeOf("x", "y"), max(c.width, 1), c.reference
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, rows := in("x"), map[int]row{}
	return func(i int) op.Element {
		first := i - i/c.inner%c.width*c.inner
		r, known := rows[first]
		if !known {
			r = c.measure(x, first)
			rows[first] = r
		}
		below := r.top - x.At(i)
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
