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

var concat = &op.Operator{
	Name: "Concat", Domain: op.ONNXDomain,
	Inputs:   op.NumberedParams("input"),
	Outputs:  []op.Param{{Name: "output", ONNX: "concat_result"}},
	Attrs:    []op.Attr{{Name: "axis"}},
	Contract: bindConcat,
	Draw:     drawConcat,
}

var split = &op.Operator{
	Name: "Split", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "data", ONNX: "input"}},
	Outputs: op.NumberedParams("output"),
	Attrs: []op.Attr{
		{Name: "axis", Default: formula.Num(0)},
		{Name: "split", Type: op.Ints, Input: 1, Optional: true},
		{Name: "num_outputs", Optional: true},
	},
	Contract: bindSplit,
	Draw:     drawSplit,
}

func withSize(shape tensor.Shape, axis, size int) tensor.Shape {
	return slices.Replace(slices.Clone(shape), axis, axis+1, size)
}

// defineParts sees the whole as rows that begin at the axis, with each part a range of
// columns. It returns the column at which each part starts, and last the width of a row.
func defineParts(b *op.Binder, like *casefile.Tensor, axis int, sizes []int) (starts []int) {
	starts = []int{0}
	for i, size := range sizes {
		starts = append(starts, starts[i]+size*like.Shape[axis+1:].Count())
	}
	defineCopy(b, like, starts...)
	b.Define(map[string]int{"outer": like.Shape[:axis].Count(), "width": starts[len(sizes)], "parts": len(sizes)}, nil)
	b.DefineLists(map[string][]int{"columns": starts})
	return starts
}

func bindConcat(b *op.Binder) {
	first := moved(b, "input0")
	axis := b.Axis("axis", first)
	if !b.OK() {
		return
	}
	sizes, total := []int{}, 0
	for i := range b.Case.Inputs {
		switch t := b.InputLike(op.NumberedName("input", i), first); {
		case t == nil:
			b.Fail([]string{"inputs"}, "lacks %q; the inputs are numbered from 0 with no gap", op.NumberedName("input", i))
		case len(t.Shape) != len(first.Shape) || !slices.Equal(withSize(t.Shape, axis, 0), withSize(first.Shape, axis, 0)):
			b.BadTensor(t, "shape", "must be %s, like input0, on every axis but %d, not %s", first.Shape, axis, t.Shape)
		default:
			sizes, total = append(sizes, t.Shape[axis]), total+t.Shape[axis]
		}
	}
	if !b.OK() {
		return
	}
	b.Output("output", first.DType, withSize(first.Shape, axis, total))
	starts := defineParts(b, first, axis, sizes)
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		width := starts[len(sizes)]
		var parts []*gen.Reader
		for p := range sizes {
			parts = append(parts, in(op.NumberedName("input", p)))
		}
		return func(i int) op.Element {
			p := slices.IndexFunc(starts, func(start int) bool { return start > i%width }) - 1
			return op.CopyOf(parts[p], i/width*(starts[p+1]-starts[p])+i%width-starts[p])
		}
	}
}

func bindSplit(b *op.Binder) {
	data := moved(b, "data")
	axis := b.Axis("axis", data)
	if !b.OK() {
		return
	}
	sizes := splitSizes(b, data.Shape[axis])
	if !b.OK() || b.Case.Unsupported != "" {
		return
	}
	numbers := map[string]int{}
	for p, size := range sizes {
		numbers[op.NumberedName("output", p)] = p
		b.Output(op.NumberedName("output", p), data.DType, withSize(data.Shape, axis, size))
	}
	for _, t := range b.Case.Outputs {
		if _, made := numbers[t.Name]; !made {
			b.Fail([]string{"outputs", t.Name}, "is not one of the %d parts", len(sizes))
		}
	}
	starts := defineParts(b, data, axis, sizes)
	b.Reference = func(in op.Inputs, output string) func(int) op.Element {
		data, p := in("data"), numbers[output]
		width, own := starts[len(sizes)], starts[p+1]-starts[p]
		return func(i int) op.Element { return op.CopyOf(data, i/own*width+starts[p]+i%own) }
	}
}

// splitSizes gives the listed sizes, or else equal ones, of which the last may be smaller.
func splitSizes(b *op.Binder, total int) []int {
	_, listed := b.Case.Attrs["split"]
	_, counted := b.Case.Attrs["num_outputs"]
	sizes, parts := b.Integers("split", nil), len(b.Case.Outputs)
	switch {
	case listed && counted:
		b.BadAttr("num_outputs", "cannot be given with split")
	case listed:
		parts = len(sizes)
	case counted:
		parts = b.Between("num_outputs", 1, tensor.MaxElements)
	}
	switch {
	case !b.OK():
	case parts == 0:
		b.Fail([]string{"attrs"}, `Split needs sizes under "split", or "num_outputs"`)
	case parts > op.MostNumbered:
		b.Lacks("%d outputs; the limit is %d", parts, op.MostNumbered)
	case listed:
		sum := lists.Sum(sizes, func(size int) int { return min(size, total+1) })
		if slices.Min(sizes) < 0 || sum != total {
			b.BadAttr("split", "must be sizes that add up to %d, not %s", total, b.Case.Attrs["split"])
		}
	default:
		each := tensor.CeilDiv(total, parts)
		sizes = append(slices.Repeat([]int{each}, parts-1), total-each*(parts-1))
		if sizes[parts-1] < 0 {
			b.BadAttr("num_outputs", "%d parts of %d are more than the %d that the axis has", parts-1, each, total)
		}
	}
	return sizes
}
