package reductions

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

var cumSum = &op.Operator{
	Name: "CumSum", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "x"}},
	Outputs: []op.Param{{Name: "y"}},
	Attrs: []op.Attr{
		{Name: "axis", Input: 1},
		{Name: "exclusive", Default: formula.Num(0)},
		{Name: "reverse", Default: formula.Num(0)},
	},
	Contract: bindCumSum,
	Draw:     drawCumSum,
}

func bindCumSum(b *op.Binder) {
	x := sum.input(b)
	axis := b.Axis("axis", x)
	exclusive, reverse := b.OneOf("exclusive", 0, 1) == 1, b.OneOf("reverse", 0, 1) == 1
	if !b.OK() {
		return
	}
	b.Output("y", x.DType, x.Shape)

	reduced := make([]bool, len(x.Shape))
	reduced[axis] = true
	rows, inner := sum.defineRows(b, x, reduced), x.Shape[axis+1:].Count()
	b.Define(nil, map[string]bool{"findsIndex": false, "exclusive": exclusive, "reverse": reverse})
	b.Terms = max(rows.width, 1)
	if x.DType.IsFloat() {
		b.LongSum = op.LongSum{Terms: rows.width, Factors: []string{"x"}}
	}
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		sumsFrom := op.Remember(func(first int) []op.Element {
			return row{layout: rows, values: in("x"), first: first, dtype: x.DType}.runningSums(exclusive, reverse)
		})
		return func(i int) op.Element {
			column := i / inner % rows.width
			return sumsFrom(i - column*inner)[column]
		}
	}
}

func (r row) runningSums(exclusive, reverse bool) []op.Element {
	var total op.Sum
	var whole int64
	soFar := func(terms int) op.Element {
		if r.dtype.IsFloat() {
			return total.Element(terms)
		}
		return op.Wrapped(r.dtype, whole)
	}
	sums := make([]op.Element, r.width)
	for step := range r.width {
		column := step
		if reverse {
			column = r.width - 1 - step
		}
		sums[column] = soFar(step + 1)
		total.Add(r.at(column))
		whole += r.integerAt(column)
		if !exclusive {
			sums[column] = soFar(step + 1)
		}
	}
	return sums
}
