package copies

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

var pad = &op.Operator{
	Name: "Pad", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "data"}, {Name: "filler", ONNX: "constant_value", Position: 2, Optional: true, OnCPU: true}},
	Outputs: []op.Param{{Name: "output"}},
	Attrs: []op.Attr{
		{Name: "pads", Type: op.Ints, Input: 1},
		{Name: "axes", Type: op.Ints, Input: 3, Optional: true},
		{Name: "mode", Type: op.String, Default: formula.Str("constant")},
	},
	Contract: bindPad,
	Draw:     drawPad,
}

var trilu = &op.Operator{
	Name: "Trilu", Domain: op.ONNXDomain, AlsoIn: []string{op.MicrosoftDomain},
	Inputs:   []op.Param{{Name: "data", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "k", Input: 1, Default: formula.Num(0)}, {Name: "upper", Default: formula.Num(1)}},
	Contract: bindTrilu,
	Draw:     drawTrilu,
}

var padModes = []string{"constant", "edge", "reflect", "wrap"}

// padding is a Pad along the axes up to the last that it changes. Negative pads have cut the data already.
type padding struct {
	mode string
	// dims has the output's sizes, kept those of the data, and before the pads in front of them.
	dims, kept, before, strides []int
	// first is the first element that is kept, and inner the number of elements in the later axes.
	first, inner int
}

func bindPad(b *op.Binder) {
	data := moved(b, "data")
	filler := b.InputLike("filler", data)
	if filler != nil && filler.Count() != 1 {
		b.BadTensor(filler, "shape", "must have one element, not be %s", filler.Shape)
	}
	p, shape := paddingOf(b, data, b.Choice("mode", padModes...))
	if !b.OK() {
		return
	}
	b.Output("output", data.DType, shape)
	last := len(p.dims) - 1
	together := []int{p.inner}
	if p.mode == "constant" { // a whole row of the data then moves as one
		together = append([]int{p.first, p.before[last] * p.inner, p.kept[last] * p.inner, p.dims[last] * p.inner}, p.strides[:last]...)
	}
	defineCopy(b, data, together...)
	b.Define(map[string]int{"rank": len(p.dims), "first": p.first, "inner": p.inner}, map[string]bool{"hasFiller": filler != nil})
	b.DefineLists(map[string][]int{"dims": p.dims, "dataDims": p.kept, "before": p.before, "dataStrides": p.strides})
	if p.mode != "constant" {
		b.Unread = []string{"filler"}
	}
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		data, outside := in("data"), zero
		if filler != nil {
			outside = op.CopyOf(in("filler"), 0)
		}
		return func(i int) op.Element {
			index, inside := p.source(i)
			if !inside {
				return outside
			}
			return op.CopyOf(data, index)
		}
	}
}

// paddingOf also gives the output's shape.
func paddingOf(b *op.Binder, data *casefile.Tensor, mode string) (padding, tensor.Shape) {
	own := data.Shape
	if len(own) == 0 {
		b.BadTensor(data, "shape", "must have an axis, not be a scalar")
	}
	pads, axes := b.Integers("pads", nil), distinctAxes(b, data, b.Integers("axes", lists.Indices(len(own))))
	tooFar := func(pad int) bool { return max(pad, -pad) > tensor.MaxElements }
	if b.OK() && (len(pads) != 2*len(axes) || slices.ContainsFunc(pads, tooFar)) {
		b.BadAttr("pads", "must have two sizes for each of %d axes, not be %s", len(axes), b.Case.Attrs["pads"])
	}
	if !b.OK() {
		return padding{}, nil
	}
	p := padding{mode: mode, kept: slices.Clone(own), before: make([]int, len(own)), strides: own.Strides(own)}
	shape, rank := slices.Clone(own), 1
	for i, axis := range axes {
		before, after := pads[i], pads[len(axes)+i]
		shape[axis] += before + after
		p.kept[axis] = max(own[axis]+min(before, 0)+min(after, 0), 0)
		p.before[axis] = max(before, 0)
		p.first += max(-before, 0) * p.strides[axis]
		if before != 0 || after != 0 {
			rank = max(rank, axis+1)
		}
		if shape[axis] < 0 || shape[axis] > 0 && p.kept[axis] == 0 && mode != "constant" {
			b.BadAttr("pads", "%s leave nothing of axis %d of %s", b.Case.Attrs["pads"], axis, own)
		}
	}
	p.dims, p.kept, p.before, p.strides, p.inner = shape[:rank], p.kept[:rank], p.before[:rank], p.strides[:rank], own[rank:].Count()
	return p, shape
}

// source gives the element of the data that output element i copies, if it copies one.
func (p padding) source(i int) (index int, inside bool) {
	index, rest := p.first+i%p.inner, i/p.inner
	for axis, size := range slices.Backward(p.dims) {
		at, kept := rest%size-p.before[axis], p.kept[axis]
		switch {
		case at >= 0 && at < kept:
		case p.mode == "edge":
			at = min(max(at, 0), kept-1)
		case p.mode == "wrap":
			at = (at%kept + kept) % kept
		case p.mode == "reflect":
			period := max(2*kept-2, 1)
			at = max(at, -at) % period
			at = min(at, period-at)
		default:
			return 0, false
		}
		index += at * p.strides[axis]
		rest /= size
	}
	return index, true
}

func bindTrilu(b *op.Binder) {
	data := moved(b, "data")
	k, upper := b.Integer("k"), b.OneOf("upper", 0, 1) == 1
	if len(data.Shape) < 2 {
		b.BadTensor(data, "shape", "must have two axes or more, not be %s", data.Shape)
		return
	}
	b.Output("output", data.DType, data.Shape)
	rows, width := data.Shape[len(data.Shape)-2], data.Shape.Last()
	diagonal := min(max(k, -rows), width) // one further out keeps as much
	defineCopy(b, data, 1)
	b.Define(map[string]int{"rows": rows, "width": width, "diagonal": diagonal}, nil)
	defineSource(b, func(_ *gen.Reader, i int) (int, bool) {
		above := i%width - i/width%rows - diagonal
		return i, upper && above >= 0 || !upper && above <= 0
	})
}
