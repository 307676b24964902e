// Package pools has MaxPool and AveragePool. The global pools are among the reductions.
package pools

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/window"
)

// Operators lists the contracts.
var Operators = []*op.Operator{
	{
		Name: "MaxPool", Domain: op.ONNXDomain,
		Inputs:   []op.Param{{Name: "x", ONNX: "X"}},
		Outputs:  []op.Param{{Name: "y", ONNX: "Y"}, {Name: "Indices", Optional: true, Unsupported: true}},
		Attrs:    attrs(op.Attr{Name: "storage_order", Optional: true, Only: []formula.Value{formula.Num(0), formula.Num(1)}}),
		Contract: func(b *op.Binder) { bind(b, false) },
		Draw:     draw,
	},
	{
		Name: "AveragePool", Domain: op.ONNXDomain,
		Inputs:   []op.Param{{Name: "x", ONNX: "X"}},
		Outputs:  []op.Param{{Name: "y", ONNX: "Y"}},
		Attrs:    attrs(op.Attr{Name: "count_include_pad", Default: formula.Num(0)}),
		Contract: func(b *op.Binder) { bind(b, true) },
		Draw:     drawAverage,
	},
}

func attrs(own op.Attr) []op.Attr {
	return slices.Concat([]op.Attr{{Name: "kernel_shape", Type: op.Ints}, {Name: "ceil_mode", Default: formula.Num(0)}, own}, window.Attrs)
}

// mostTaps keeps a window within the turns that every adapter allows a loop.
const mostTaps = 65000

type call struct {
	window.Window
	averages, countsPadding bool
	lowest                  float64 // where a maximum starts
}

func bind(b *op.Binder, averages bool) {
	x := b.FloatInput("x")
	if len(x.Shape) < 3 {
		b.BadTensor(x, "shape", "must be [B, C] and at least one more axis, not %s", x.Shape)
		return
	}
	if len(b.Integers("kernel_shape", nil)) == 0 && b.OK() {
		b.BadAttr("kernel_shape", "must list %d sizes, not none", len(x.Shape)-2)
	}
	size := tensor.Shape(window.Distances(b, "kernel_shape", len(x.Shape)-2, 1))
	c := call{averages: averages, countsPadding: averages && b.OneOf("count_include_pad", 0, 1) == 1}
	c.Window = window.Over(b, x, size, b.OneOf("ceil_mode", 0, 1) == 1)
	c.lowest, _ = x.DType.Range()
	if !b.OK() {
		return
	}
	b.Output("y", x.DType, slices.Concat(x.Shape[:2], c.Output()))
	for i := range c.Axes { // EfficientNet ends in a window of 1,280 by 1,280 on 7 by 7 pixels
		a := &c.Axes[i]
		a.Taps = min(a.Taps, max(1, tensor.CeilDiv(a.Before+a.In+a.After, a.Dilation)))
		size[i] = a.Taps
	}
	if !size.Fits() || size.Count() > mostTaps {
		b.Lacks("a window of more than %d elements", mostTaps)
		return
	}
	c.Define(b)
	b.Define(nil, map[string]bool{"averages": averages, "countsPadding": c.countsPadding})
	b.Sizes["lowest"] = formula.Num(c.lowest)
	if averages {
		b.LongSum = op.LongSum{Terms: size.Count(), Factors: []string{"x"}}
	}
	b.Bytes, b.Terms, b.Reference = b.SizeOfAll(), size.Count(), c.reference
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, inPixels, outPixels := in("x"), c.Input().Count(), c.Output().Count()
	return func(i int) op.Element {
		var sum op.Sum
		top, count := c.lowest, 0
		for _, source := range c.Sources(i % outPixels) {
			if source >= 0 {
				value := x.At(i/outPixels*inPixels + source)
				top = max(top, value)
				sum.Add(value)
			}
			if source >= 0 || source == window.Padding && c.countsPadding {
				count++
			}
		}
		if !c.averages {
			return op.Element{Value: top, Exact: true}
		}
		// The quotient adds WGSL's 2.5 ulps.
		divisor := float64(max(count, 1))
		return op.Element{Value: sum.Value / divisor, Slack: (sum.Element(count).Slack + 5*op.SingleRounding*math.Abs(sum.Value)) / divisor}
	}
}
