// Package conv is the operator Conv, with one spatial axis and a filter for each channel.
package conv

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "Conv", Domain: op.ONNXDomain,
	Inputs: []op.Param{
		{Name: "x", ONNX: "X"},
		{Name: "w", ONNX: "W", Weight: true},
		{Name: "bias", ONNX: "B", Optional: true, Weight: true},
	},
	Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
	Attrs: []op.Attr{
		{Name: "group", Default: formula.Num(1)},
		{Name: "kernel_shape", Type: op.Ints, Optional: true},
		{Name: "strides", Type: op.Ints, Optional: true},
		{Name: "dilations", Type: op.Ints, Optional: true},
		{Name: "pads", Type: op.Ints, Optional: true},
		{Name: "auto_pad", Type: op.String, Default: formula.Str("NOTSET")},
	},
	Contract: bind,
	Draw:     draw,
}

// call filters L steps of each of C channels with K taps, and gives outL steps.
type call struct{ C, L, K, outL, stride, dilation, padBefore int }

// longestStep keeps every position of a tap within a shader's integers.
const longestStep = 1 << 20

func bind(b *op.Binder) {
	x := b.FloatInput("x")
	w, bias := b.InputLike("w", x), b.InputLike("bias", x)
	group := b.Between("group", 1, tensor.MaxElements)
	switch {
	case len(x.Shape) < 3:
		b.BadTensor(x, "shape", "must be [B, C, L], not %s", x.Shape)
	case len(w.Shape) != len(x.Shape) || slices.Contains(w.Shape[2:], 0):
		b.BadTensor(w, "shape", "must be [C, 1, K] with K at least 1, not %s", w.Shape)
	case b.OK() && (float64(w.Shape[1])*float64(group) != float64(x.Shape[1]) || w.Shape[0]%group != 0):
		b.BadAttr("group", "%d groups do not fit the %d channels of x and the shape %s of w", group, x.Shape[1], w.Shape)
	case len(x.Shape) > 3:
		b.Lacks("%d spatial axes", len(x.Shape)-2)
	case w.Shape[0] != group || w.Shape[1] != 1:
		b.Lacks("filters that mix channels or multiply them")
	}
	if !b.OK() || b.Case.Unsupported != "" {
		return
	}
	c := call{C: group, L: x.Shape[2], K: w.Shape[2], stride: steps(b, "strides", 1, 1)[0], dilation: steps(b, "dilations", 1, 1)[0]}
	if !slices.Equal(b.Integers("kernel_shape", []int{c.K}), []int{c.K}) {
		b.BadAttr("kernel_shape", "must be [%d], as w has it, not %s", c.K, b.Case.Attrs["kernel_shape"])
	}
	b.Shape(bias, c.C)
	if c.pad(b); !b.OK() {
		return
	}
	b.Output("y", x.DType, tensor.Shape{x.Shape[0], c.C, c.outL})
	b.Define(map[string]int{
		"B": x.Shape[0], "C": c.C, "L": c.L, "K": c.K, "outL": c.outL, "stride": c.stride, "dilation": c.dilation, "padBefore": c.padBefore,
	}, map[string]bool{"hasBias": bias != nil})
	b.Bytes, b.Flops = b.SizeOf("x", "w", "bias", "y"), 2*float64(x.Shape[0]*c.C)*float64(c.outL)*float64(c.K)
	b.LongSum = op.LongSum{Terms: c.K, Factors: []string{"x"}, Linear: true}
	b.Terms, b.Reference = c.K, c.reference
}

// steps reads a list of count distances, each of which is least if the list is left out or wrong.
func steps(b *op.Binder, name string, count, least int) []int {
	usual := slices.Repeat([]int{least}, count)
	list := b.Integers(name, usual)
	if len(list) != count || slices.Min(list) < least || slices.Max(list) > longestStep {
		b.BadAttr(name, "must list %d from %d to 2^20, not %s", count, least, b.Case.Attrs[name])
		return usual
	}
	return list
}

// pad settles the zeros before the input, and the length of the output.
func (c *call) pad(b *op.Binder) {
	reach, pads := (c.K-1)*c.dilation+1, steps(b, "pads", 2, 0)
	mode := b.Case.Attrs["auto_pad"]
	if mode.Str != "NOTSET" && slices.Max(pads) > 0 {
		b.BadAttr("pads", "cannot be given with auto_pad %s", mode)
	}
	same := max((tensor.CeilDiv(c.L, c.stride)-1)*c.stride+reach-c.L, 0)
	switch mode.Str {
	case "NOTSET", "VALID":
	case "SAME_UPPER":
		pads = []int{same / 2, same - same/2}
	case "SAME_LOWER":
		pads = []int{same - same/2, same / 2}
	default:
		b.BadAttr("auto_pad", `must be "NOTSET", "VALID", "SAME_UPPER" or "SAME_LOWER", not %s`, mode)
	}
	padded := c.L + pads[0] + pads[1]
	if padded < reach {
		b.BadTensor(b.Input("x"), "shape", "has %d steps with its padding, but the filter spans %d", padded, reach)
	} else if padded >= 1<<31 {
		b.Lacks("%d steps, more than a shader's integers hold", padded)
	}
	c.padBefore, c.outL = pads[0], (padded-reach)/c.stride+1
}

func (c *call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, w, bias := in("x"), in("w"), in("bias")
	return func(i int) op.Element {
		var y op.Sum
		row := i / c.outL
		if bias != nil {
			y.Add(bias.At(row % c.C))
		}
		for j := range c.K {
			if t := i%c.outL*c.stride + j*c.dilation - c.padBefore; t >= 0 && t < c.L {
				y.Add(w.At(row%c.C*c.K+j) * x.At(row*c.L+t))
			}
		}
		return y.Element(c.K + 1)
	}
}
