package norms

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// These operators take a row's mean away before they divide it by its root mean square.

var layerNorm = &op.Operator{
	Name: "LayerNormalization", Domain: op.ONNXDomain,
	Inputs: []op.Param{
		{Name: "x", ONNX: "X"},
		{Name: "scale", ONNX: "Scale", Weight: true},
		{Name: "shift", ONNX: "B", Optional: true, Weight: true},
	},
	Outputs: []op.Param{
		{Name: "y", ONNX: "Y"},
		{Name: "mean", ONNX: "Mean", Optional: true},
		{Name: "invStdDev", ONNX: "InvStdDev", Optional: true},
	},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(-1)}, usualEpsilon, float32Sums},
	Contract: bindLayer,
	Draw:     drawLayer,
}

var skipLayerNorm = &op.Operator{
	Name: "SkipLayerNormalization", Domain: op.MicrosoftDomain,
	Inputs:   slices.Insert(slices.Clone(skipNorm.Inputs), 3, op.Param{Name: "betaT", ONNX: "beta", Optional: true, Weight: true}),
	Outputs:  skipNorm.Outputs,
	Attrs:    skipNorm.Attrs,
	Contract: func(b *op.Binder) { bindSkip(b, true) },
	Draw:     drawSkipLayer,
}

var instanceNorm = &op.Operator{
	Name: "InstanceNormalization", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "x", ONNX: "input"}, {Name: "scale", Weight: true}, {Name: "shift", ONNX: "B", Weight: true}},
	Outputs:  []op.Param{{Name: "y", ONNX: "output"}},
	Attrs:    []op.Attr{usualEpsilon},
	Contract: func(b *op.Binder) { bindGroups(b, 0) },
	Draw:     drawInstance,
}

var groupNorm = &op.Operator{
	Name: "GroupNormalization", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "x", ONNX: "X"}, {Name: "scale", Weight: true}, {Name: "shift", ONNX: "bias", Weight: true}},
	Outputs:  []op.Param{{Name: "y", ONNX: "Y"}},
	Attrs:    []op.Attr{{Name: "num_groups"}, usualEpsilon, float32Sums},
	Contract: func(b *op.Binder) { bindGroups(b, b.Between("num_groups", 1, tensor.MaxElements)) },
	Draw:     drawGroup,
}

func centredCall(b *op.Binder) (*call, *casefile.Tensor) {
	x := b.FloatInput("x")
	b.Output("y", x.DType, x.Shape)
	return &call{addends: []*casefile.Tensor{x}, centred: true, scale: b.InputLike("scale", x), shift: b.InputLike("shift", x)}, x
}

func bindLayer(b *op.Binder) {
	c, x := centredCall(b)
	axis := b.Axis("axis", x)
	if !b.OK() {
		return
	}
	for _, name := range []string{"mean", "invStdDev"} {
		if b.Case.Tensor(name) == nil {
			continue
		}
		b.Output(name, tensor.Float32, slices.Concat(x.Shape[:axis], slices.Repeat([]int{1}, len(x.Shape)-axis)))
		if x.Shape[axis:].Count() == 0 {
			b.Lacks("the %s of empty rows", name)
		}
	}
	c.bindFrom(b, axis)
}

// bindGroups takes each group of channels as a row. With 0 groups, each channel is one.
func bindGroups(b *op.Binder, groups int) {
	c, x := centredCall(b)
	if len(x.Shape) < 2 {
		b.BadTensor(x, "shape", "must be [B, C] and any more axes, not %s", x.Shape)
	}
	if !b.OK() {
		return
	}
	channels, perGroup := x.Shape[1], 1
	if groups == 0 {
		groups = channels
	} else if channels%groups == 0 {
		perGroup = channels / groups
	} else {
		b.BadAttr("num_groups", "must divide the %d channels of x, not be %d", channels, groups)
		return
	}
	weights := tensor.Shape{groups, perGroup, 1}
	if c.scale.Count() == groups { // as before opset 21
		weights[1] = 1
	}
	b.Shape(c.scale, weights.Count())
	b.Shape(c.shift, weights.Count())
	grouped := tensor.Shape{x.Shape[0], groups, perGroup, x.Shape[2:].Count()}
	c.walk = op.NewWalk(grouped, weights.Strides(grouped), weights.Strides(grouped))
	c.bindRows(b, grouped[:2].Count(), grouped[2:].Count())
}
