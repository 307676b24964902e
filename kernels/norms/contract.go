// Package norms has the operators that bring rows or channels to a standard size.
package norms

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts. The first two are one operator, under its standard name and under ONNX Runtime's.
var Operators = []*op.Operator{
	rmsNorm("RMSNormalization", "rms"), rmsNorm("SimplifiedLayerNormalization"), skipNorm,
	layerNorm, skipLayerNorm, instanceNorm, groupNorm, lpNorm, batchNorm,
}

var (
	usualEpsilon = op.Attr{Name: "epsilon", Type: op.Float, Default: formula.Num(1e-5)}
	float32Sums  = op.Attr{Name: "stash_type", Optional: true, Only: []formula.Value{formula.Num(tensor.Float32.ONNX())}}
)

// usualScales are random weights of the size that trained models have.
var usualScales = gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 1.5}

func rmsNorm(name string, words ...string) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain, Words: words,
		Inputs:   []op.Param{{Name: "x", ONNX: "X"}, {Name: "scale", Weight: true}},
		Outputs:  []op.Param{{Name: "y", ONNX: "Y"}, {Name: "inv_std_var", Optional: true, Unsupported: true}},
		Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(-1)}, usualEpsilon, float32Sums},
		Contract: bindRMS,
		Draw:     drawRMS,
	}
}

var skipNorm = &op.Operator{
	Name: "SkipSimplifiedLayerNormalization", Domain: op.MicrosoftDomain,
	Inputs: []op.Param{
		{Name: "inputT", ONNX: "input"},
		{Name: "skipT", ONNX: "skip"},
		{Name: "gammaT", ONNX: "gamma", Weight: true},
		{Name: "biasT", ONNX: "bias", Optional: true, Weight: true},
	},
	Outputs: []op.Param{
		{Name: "outputT", ONNX: "output"},
		{Name: "mean", Optional: true, Unsupported: true},
		{Name: "inv_std_var", Optional: true, Unsupported: true},
		{Name: "residualT", ONNX: "input_skip_bias_sum", Optional: true},
	},
	Attrs:    []op.Attr{{Name: "epsilon", Type: op.Float, Default: formula.Num(1e-12)}},
	Contract: func(b *op.Binder) { bindSkip(b, false) },
	Draw:     drawSkip,
}

// call normalises rows of the sum of its addends, each of which repeats if it is shorter than the first.
type call struct {
	addends []*casefile.Tensor
	// centred says that a row's mean is taken away first.
	centred      bool
	scale, shift *casefile.Tensor // the shift may be nil
	walk         op.Walk          // from an element to its scale and its shift
	width        int
	epsilon      float64
}

func bindRMS(b *op.Binder) {
	x, scale := b.FloatInput("x"), b.FloatInput("scale")
	if axis := b.Axis("axis", x); b.OK() {
		b.Output("y", scale.DType, x.Shape)
		(&call{addends: []*casefile.Tensor{x}, scale: scale}).bindFrom(b, axis)
	}
}

func bindSkip(b *op.Binder, centred bool) {
	x := b.FloatInput("inputT")
	skip, gamma, bias := b.InputLike("skipT", x), b.InputLike("gammaT", x), b.InputLike("biasT", x)
	beta := b.InputLike("betaT", x)
	if len(x.Shape) == 0 {
		b.BadTensor(x, "shape", "must be [B, S, width] or [S, width], not a scalar")
		return
	}
	if len(x.Shape) < 3 {
		b.Shape(skip, x.Shape...)
	} else if batch := x.Shape[1:]; !slices.ContainsFunc([]tensor.Shape{x.Shape, batch, slices.Concat(tensor.Shape{1}, batch)},
		func(s tensor.Shape) bool { return slices.Equal(s, skip.Shape) }) {
		b.BadTensor(skip, "shape", "must be %s, or %s for all batches, not %s", x.Shape, batch, skip.Shape)
	}
	b.Shape(gamma, x.Shape.Last())
	b.Shape(beta, x.Shape.Last())
	b.Shape(bias, x.Shape.Last())
	b.Output("outputT", x.DType, x.Shape)
	if b.Case.Tensor("residualT") != nil {
		b.Output("residualT", x.DType, x.Shape)
	}
	addends := []*casefile.Tensor{x, skip}
	if bias != nil {
		addends = append(addends, bias)
	}
	if b.OK() {
		(&call{addends: addends, centred: centred, scale: gamma, shift: beta}).bindFrom(b, len(x.Shape)-1)
	}
}

// bindFrom takes the axes from the given one on as a row. The scale and the shift are broadcast.
func (c *call) bindFrom(b *op.Binder, axis int) {
	shape := c.addends[0].Shape
	var strides [][]int
	for _, t := range c.weights() {
		if !t.Shape.BroadcastsTo(shape) {
			b.BadTensor(t, "shape", "must be %s, or broadcast to %s, not %s", shape[axis:], shape, t.Shape)
			return
		}
		strides = append(strides, t.Shape.Strides(shape))
	}
	c.walk = op.NewWalk(shape, strides...)
	c.bindRows(b, shape[:axis].Count(), shape[axis:].Count())
}

func (c *call) weights() []*casefile.Tensor {
	if c.shift == nil {
		return []*casefile.Tensor{c.scale}
	}
	return []*casefile.Tensor{c.scale, c.shift}
}

func (c *call) bindRows(b *op.Binder, rows, width int) {
	c.width, c.epsilon = width, b.Epsilon("epsilon")
	b.Define(map[string]int{"rows": rows, "width": width, "rank": len(c.walk.Dims)},
		map[string]bool{"hasSkip": len(c.addends) > 1, "hasBias": len(c.addends) > 2, "hasResidual": b.Case.Tensor("residualT") != nil})
	b.Sizes["epsilon"] = formula.Num(c.epsilon)
	b.DefineLists(map[string][]int{"dims": c.walk.Dims, "scaleStrides": c.walk.Strides[0]})
	if c.centred {
		b.Define(nil, map[string]bool{
			"hasShift": c.shift != nil, "hasMean": b.Case.Tensor("mean") != nil, "hasInvStdDev": b.Case.Tensor("invStdDev") != nil,
		})
		b.Sizes["shiftStrides"] = formula.Ints(c.walk.Strides[len(c.walk.Strides)-1])
	}
	b.Bytes = b.SizeOfAll()
	b.Valid[c.scale.Name] = usualScales
	b.LongSum = op.LongSum{Terms: width, Factors: lists.Map(c.addends, func(t *casefile.Tensor) string { return t.Name })}
	b.Terms, b.Reference = max(width, 1), c.reference
}
