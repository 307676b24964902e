// Package reductions has the operators that make one number of many: the Reduce family,
// ArgMax and ArgMin, the global pools, and CumSum, which does so for each start of a row.
package reductions

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = []*op.Operator{
	reduce(sum), reduce(mean), reduce(greatest), reduce(least), reduce(product),
	reduce(l1), reduce(l2), reduce(sumSquare), reduce(logSum), reduce(logSumExp),
	arg(argMax), arg(argMin),
	globalPool("GlobalAveragePool", mean), globalPool("GlobalMaxPool", greatest),
	cumSum,
}

func reduce(r *reduction) *op.Operator {
	return &op.Operator{
		Name: "Reduce" + r.name, Domain: op.ONNXDomain,
		Inputs:  []op.Param{{Name: "x", ONNX: "data"}},
		Outputs: []op.Param{{Name: "y", ONNX: "reduced"}},
		Attrs: []op.Attr{
			{Name: "axes", Type: op.Ints, Optional: true, Input: 1},
			{Name: "keepdims", Default: formula.Num(1)},
			{Name: "noop_with_empty_axes", Default: formula.Num(0)},
		},
		Contract: func(b *op.Binder) {
			x := r.input(b)
			reduced := listedAxes(b, len(x.Shape))
			keepDims := b.OneOf("keepdims", 0, 1) == 1
			r.bind(b, x, reduced, keepDims)
		},
		Draw: r.drawReduce,
	}
}

// listedAxes marks the axes that are reduced.
func listedAxes(b *op.Binder, rank int) []bool {
	axes := b.Integers("axes", nil)
	noop := b.OneOf("noop_with_empty_axes", 0, 1) == 1
	reduced := slices.Repeat([]bool{len(axes) == 0 && !noop}, rank)
	for _, axis := range axes {
		if axis < -rank || axis >= rank {
			b.BadAttr("axes", "has %d, but x has %d axes", axis, rank)
			break
		}
		reduced[(axis+rank)%rank] = true
	}
	return reduced
}

func arg(r *reduction) *op.Operator {
	return &op.Operator{
		Name: r.name, Domain: op.ONNXDomain,
		Inputs:  []op.Param{{Name: "x", ONNX: "data"}},
		Outputs: []op.Param{{Name: "y", ONNX: "reduced"}},
		Attrs: []op.Attr{
			{Name: "axis", Default: formula.Num(0)},
			{Name: "keepdims", Default: formula.Num(1)},
			{Name: "select_last_index", Default: formula.Num(0)},
		},
		Contract: func(b *op.Binder) {
			x := r.input(b)
			axis := b.Axis("axis", x)
			keepDims := b.OneOf("keepdims", 0, 1) == 1
			b.OneOf("select_last_index", 0, 1)
			if !b.OK() {
				return
			}
			if x.Shape[axis] == 0 {
				b.BadTensor(x, "shape", "%s has no element to choose along axis %d", x.Shape, axis)
			}
			reduced := make([]bool, len(x.Shape))
			reduced[axis] = true
			r.bind(b, x, reduced, keepDims)
		},
		Draw: r.drawArg,
	}
}

func globalPool(name string, r *reduction) *op.Operator {
	return &op.Operator{
		Name: name, Domain: op.ONNXDomain,
		Inputs:  []op.Param{{Name: "x", ONNX: "X"}},
		Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
		Contract: func(b *op.Binder) {
			x := b.FloatInput("x")
			if len(x.Shape) < 3 {
				b.BadTensor(x, "shape", "must be [B, C] and at least one more axis, not %s", x.Shape)
				return
			}
			reduced := slices.Repeat([]bool{true}, len(x.Shape))
			reduced[0], reduced[1] = false, false
			r.bind(b, x, reduced, true)
		},
		Draw: drawGlobalPool,
	}
}

// input gives x. ONNX allows nearly every type, so one that the reduction lacks makes a skip.
func (r *reduction) input(b *op.Binder) *casefile.Tensor {
	x := b.Input("x")
	if x.DType.IsFloat() {
		return b.FloatInput("x")
	}
	if !slices.Contains(r.integerTypes, x.DType) {
		b.Lacks("%s", x.DType)
	}
	return x
}

// readCost is what an element that is read only once costs a reference, in products.
const readCost = 4

func (r *reduction) bind(b *op.Binder, x *casefile.Tensor, reduced []bool, keepDims bool) {
	if !b.OK() {
		return
	}
	shape := tensor.Shape{}
	for axis, size := range x.Shape {
		if !reduced[axis] {
			shape = append(shape, size)
		} else if keepDims {
			shape = append(shape, 1)
		}
	}
	dtype := x.DType
	if r.findsIndex {
		dtype = tensor.Int64
	}
	b.Output("y", dtype, shape)

	rows := r.defineRows(b, x, reduced)
	lastIndex := b.Case.Attrs["select_last_index"].Num == 1
	b.Define(nil, map[string]bool{"findsIndex": r.findsIndex, "lastIndex": lastIndex})
	b.Terms = max(readCost*rows.width, 1)
	if r.valid != nil {
		b.Valid["x"] = r.valid(x.DType, rows.width)
	} else if r.longSum && x.DType.IsFloat() {
		b.LongSum = op.LongSum{Terms: rows.width, Factors: []string{"x"}, Linear: r == sum || r == mean}
	}
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		values := in("x")
		return func(i int) op.Element {
			return r.of(row{layout: rows, values: values, first: rows.kept.Offset(0, i), dtype: x.DType, lastIndex: lastIndex})
		}
	}
}

// layout says where the rows lie in x. A row has the elements that meet in one output.
type layout struct {
	kept    op.Walk // from a row's number to its first element
	reduced op.Walk // from a column to its distance from that
	width   int
}

// defineRows gives shaders the layout of the rows, and what is done with them.
func (r *reduction) defineRows(b *op.Binder, x *casefile.Tensor, reduced []bool) layout {
	keptShape, rowShape := slices.Clone(x.Shape), slices.Clone(x.Shape)
	for axis := range x.Shape {
		if reduced[axis] {
			keptShape[axis] = 1
		} else {
			rowShape[axis] = 1
		}
	}
	strides := x.Shape.Strides(x.Shape)
	l := layout{kept: op.NewWalk(keptShape, strides), reduced: op.NewWalk(rowShape, strides), width: rowShape.Count()}
	if l.width == 0 { // a shader that divided by such a size would not compile
		l.reduced = op.NewWalk(nil, nil)
	}
	b.Define(map[string]int{"rows": keptShape.Count(), "width": l.width, "keptRank": len(l.kept.Dims), "reducedRank": len(l.reduced.Dims)},
		map[string]bool{"integers": !x.DType.IsFloat()})
	b.Sizes["keptDims"], b.Sizes["keptStrides"] = formula.Ints(l.kept.Dims), formula.Ints(l.kept.Strides[0])
	b.Sizes["reducedDims"], b.Sizes["reducedStrides"] = formula.Ints(l.reduced.Dims), formula.Ints(l.reduced.Strides[0])
	b.Sizes["reduction"] = formula.Str(r.name)
	b.Bytes = b.SizeOfAll()
	return l
}
