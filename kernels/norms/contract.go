// Package norms has the operators that divide each row by its root mean square.
package norms

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts. The first two are one operator, under its standard name and under ONNX Runtime's.
var Operators = []*op.Operator{rmsNorm("RMSNormalization", "rms"), rmsNorm("SimplifiedLayerNormalization"), skipNorm}

func rmsNorm(name string, words ...string) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain, Words: words,
		Inputs:  []op.Param{{Name: "x", ONNX: "X"}, {Name: "scale", Weight: true}},
		Outputs: []op.Param{{Name: "y", ONNX: "Y"}, {Name: "inv_std_var", Optional: true, Unsupported: true}},
		Attrs: []op.Attr{
			{Name: "axis", Default: formula.Num(-1)},
			{Name: "epsilon", Type: op.Float, Default: formula.Num(1e-5)},
			{Name: "stash_type", Optional: true, Only: []formula.Value{formula.Num(tensor.Float32.ONNX())}},
		},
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
	Contract: bindSkip,
	Draw:     drawSkip,
}

// call normalises rows of the sum of its addends, each of which repeats if it is shorter than the first.
type call struct {
	addends []*casefile.Tensor
	scale   string
	walk    op.Walk // from an element to its scale
	width   int
	epsilon float64
}

func bindRMS(b *op.Binder) {
	x, scale := b.FloatInput("x"), b.FloatInput("scale")
	if axis := b.Axis("axis", x); b.OK() {
		b.Output("y", scale.DType, x.Shape)
		bindRows(b, axis, scale, x)
	}
}

func bindSkip(b *op.Binder) {
	x := b.FloatInput("inputT")
	skip, gamma, bias := b.InputLike("skipT", x), b.InputLike("gammaT", x), b.InputLike("biasT", x)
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
		bindRows(b, len(x.Shape)-1, gamma, addends...)
	}
}

// bindRows takes the axes from the given one on as a row.
func bindRows(b *op.Binder, axis int, scale *casefile.Tensor, addends ...*casefile.Tensor) {
	shape := addends[0].Shape
	if joined, ok := tensor.Broadcast(scale.Shape, shape); !ok || !slices.Equal(joined, shape) {
		b.BadTensor(scale, "shape", "must be %s, or broadcast to %s, not %s", shape[axis:], shape, scale.Shape)
		return
	}
	c := call{
		addends: addends, scale: scale.Name, walk: op.NewWalk(shape, scale.Shape.Strides(shape)),
		width: shape[axis:].Count(), epsilon: b.Epsilon("epsilon"),
	}
	b.Define(map[string]int{"rows": shape[:axis].Count(), "width": c.width, "rank": len(c.walk.Dims)},
		map[string]bool{"hasSkip": len(addends) > 1, "hasBias": len(addends) > 2, "hasResidual": b.Case.Tensor("residualT") != nil})
	b.Sizes["epsilon"] = formula.Num(c.epsilon)
	b.Sizes["dims"], b.Sizes["scaleStrides"] = formula.Ints(c.walk.Dims), formula.Ints(c.walk.Strides[0])
	for _, t := range slices.Concat(b.Case.Inputs, b.Case.Outputs) {
		b.Bytes += float64(t.Bytes())
	}
	b.Valid[scale.Name] = gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 1.5}
	b.LongSum.Terms = c.width
	for _, t := range addends {
		b.LongSum.Factors = append(b.LongSum.Factors, t.Name)
	}
	b.Terms, b.Reference = max(c.width, 1), c.reference
}
