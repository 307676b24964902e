// Package conv has the operators Conv and ConvTranspose.
package conv

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/window"
)

// Operators lists the contracts.
var Operators = []*op.Operator{
	operator("Conv", false),
	operator("ConvTranspose", true,
		op.Attr{Name: "output_padding", Type: op.Ints, Optional: true}, op.Attr{Name: "output_shape", Type: op.Ints, Optional: true}),
}

func operator(name string, transposed bool, ownAttrs ...op.Attr) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain,
		Inputs: []op.Param{
			{Name: "x", ONNX: "X"},
			{Name: "w", ONNX: "W", Weight: true},
			{Name: "bias", ONNX: "B", Optional: true, Weight: true},
		},
		Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
		Attrs: slices.Concat([]op.Attr{
			{Name: "group", Default: formula.Num(1)},
			{Name: "kernel_shape", Type: op.Ints, Optional: true},
		}, window.Attrs, ownAttrs),
		Contract: func(b *op.Binder) { bind(b, transposed) },
		Draw:     drawer(transposed),
	}
}

// call has groups of so many input channels and filters.
type call struct {
	window.Window
	groups, channels, filters int
}

func bind(b *op.Binder, transposed bool) {
	x := b.FloatInput("x")
	w, bias := b.InputLike("w", x), b.InputLike("bias", x)
	c := call{groups: b.Between("group", 1, tensor.MaxElements)}
	switch {
	case len(x.Shape) < 3:
		b.BadTensor(x, "shape", "must be [B, C] and at least one more axis, not %s", x.Shape)
	case len(w.Shape) != len(x.Shape) || slices.Contains(w.Shape[2:], 0):
		b.BadTensor(w, "shape", "must have %d axes like x, and at least one tap, not be %s", len(x.Shape), w.Shape)
	}
	if !b.OK() {
		return
	}
	c.filters, c.channels = w.Shape[0]/c.groups, w.Shape[1]
	if transposed {
		c.filters, c.channels = c.channels, c.filters
	}
	if w.Shape[0]%c.groups != 0 || float64(c.channels)*float64(c.groups) != float64(x.Shape[1]) {
		b.BadAttr("group", "%d groups do not fit the %d channels of x and the shape %s of w", c.groups, x.Shape[1], w.Shape)
		return
	}
	size := w.Shape[2:]
	if !slices.Equal(b.Integers("kernel_shape", size), size) {
		b.BadAttr("kernel_shape", "must be %s, as w has it, not %s", size, b.Case.Attrs["kernel_shape"])
	}
	if transposed {
		c.Window = window.Spreading(b, x, size)
	} else {
		c.Window = window.Over(b, x, size, false)
	}
	b.Shape(bias, c.groups*c.filters)
	if b.OK() {
		b.Output("y", x.DType, slices.Concat(tensor.Shape{x.Shape[0], c.groups * c.filters}, c.Output()))
	}
	if b.OK() {
		c.describe(b, x.Shape[0], x.DType == tensor.Float16, bias != nil)
	}
}

// describe gives the convolution as a product for each batch and group.
func (c call) describe(b *op.Binder, B int, half, hasBias bool) {
	M, K, N := c.filters, c.channels*c.Size().Count(), c.Output().Count()
	last := c.Axes[len(c.Axes)-1]
	c.Define(b)
	b.Define(map[string]int{
		"B": B, "C": c.groups * c.channels, "groups": c.groups, "batches": B * c.groups, "M": M, "K": K, "N": N,
		"L": last.In, "outL": last.Out, "stride": last.Stride, "dilation": last.Dilation, "padBefore": last.Before,
	}, map[string]bool{"hasBias": hasBias, "float16": half, "depthwise1d": len(c.Axes) == 1 && c.channels == 1 && M == 1 && !c.Transposed})

	places := N
	if c.Transposed { // most taps of an output pixel meet no input
		places = c.Input().Count()
	}
	b.Bytes, b.Flops = b.SizeOfAll(), 2*float64(B*c.groups)*float64(M)*float64(K)*float64(places)
	b.MatrixUnits = half && M > 1
	b.LongSum = op.LongSum{Terms: K, Factors: []string{"x"}, Linear: true}
	b.Terms, b.Reference = max(K, 1), c.reference
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, w, bias := in("x"), in("w"), in("bias")
	inPixels, outPixels, taps := c.Input().Count(), c.Output().Count(), c.Size().Count()
	return func(i int) op.Element {
		batch, filter := i/outPixels/c.filters, i/outPixels%c.filters
		group, sources := batch%c.groups, c.Sources(i%outPixels)
		var y op.Sum
		if bias != nil {
			y.Add(bias.At(group*c.filters + filter))
		}
		for channel := range c.channels {
			weights := (group*c.filters+filter)*c.channels + channel
			if c.Transposed {
				weights = (group*c.channels+channel)*c.filters + filter
			}
			for tap, source := range sources {
				if source >= 0 {
					y.Add(w.At(weights*taps+tap) * x.At((batch*c.channels+channel)*inPixels+source))
				}
			}
		}
		return y.Element(c.channels*taps + 1)
	}
}
