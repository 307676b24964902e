package norms

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

var lpNorm = &op.Operator{
	Name: "LpNormalization", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "x", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "y", ONNX: "output"}},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(-1)}, {Name: "p", Default: formula.Num(2)}},
	Contract: bindLp,
	Draw:     drawLp,
}

// lpCall has rows of width elements that lie inner apart.
type lpCall struct{ width, inner, power int }

func bindLp(b *op.Binder) {
	x := b.FloatInput("x")
	axis, power := b.Axis("axis", x), b.OneOf("p", 1, 2)
	if !b.OK() {
		return
	}
	b.Output("y", x.DType, x.Shape)
	c := lpCall{width: x.Shape[axis], inner: x.Shape[axis+1:].Count(), power: power}
	b.Define(map[string]int{"rows": x.Shape[:axis].Count() * c.inner, "width": c.width, "inner": c.inner, "power": power}, nil)
	b.Bytes = b.SizeOfAll()
	b.LongSum = op.LongSum{Terms: c.width, Factors: []string{"x"}}
	b.Terms, b.Reference = max(c.width, 1), c.reference
}

func (c lpCall) reference(in op.Inputs, _ string) func(int) op.Element {
	x, power := in("x"), float64(c.power)
	sumFrom := op.Remember(func(first int) op.Element {
		var total op.Sum
		for column := range c.width {
			total.Add(math.Pow(math.Abs(x.At(first+column*c.inner)), power))
		}
		return total.Element(c.width)
	})
	return func(i int) op.Element {
		sum := sumFrom(i - i/c.inner%c.width*c.inner)
		if sum.Value == 0 {
			return op.Element{}
		}
		value := x.At(i) / math.Pow(sum.Value, 1/power)
		return op.Element{Value: value, Slack: math.Abs(value) * (sum.Slack/sum.Value/power + roundings*op.SingleRounding)}
	}
}
