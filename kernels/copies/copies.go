// Package copies has the operators that move elements and leave their bits alone.
package copies

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// Operators lists the contracts.
var Operators = []*op.Operator{transpose, slice, expand, tile, depthToSpace, pad, trilu, gather, gatherElements, gatherND, scatterND, concat, split}

// moved returns an input whose elements are copied.
func moved(b *op.Binder, name string) *casefile.Tensor {
	t := b.Input(name)
	if t.DType.Bits() < 8 {
		b.Lacks("%s", t.DType)
	}
	return t
}

// defineCopy counts the work, and tells shaders the grain: the most bytes, up to 16,
// that divide each of the given counts of elements. Pieces of that size move whole.
func defineCopy(b *op.Binder, data *casefile.Tensor, counts ...int) {
	elementBytes := data.DType.Bytes(1)
	all := 16
	for _, count := range counts {
		all |= count * elementBytes
	}
	b.Define(map[string]int{"elementBytes": elementBytes, "grain": all & -all}, nil)
	for _, t := range b.Case.Outputs {
		b.Bytes += 2 * float64(t.Bytes())
	}
}

var zero = op.Element{Exact: true}

// defineSource makes output element i a copy of the data's element at an index, or zero if there is none.
func defineSource(b *op.Binder, source func(indices *gen.Reader, i int) (index int, ok bool)) {
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		data, indices := in("data"), in("indices")
		return func(i int) op.Element {
			if index, ok := source(indices, i); ok {
				return op.CopyOf(data, index)
			}
			return zero
		}
	}
}

// distinctAxes makes positions of axes that may count from the end.
func distinctAxes(b *op.Binder, data *casefile.Tensor, axes []int) (positions []int) {
	rank := len(data.Shape)
	for _, axis := range axes {
		if axis < -rank || axis >= rank || slices.Contains(positions, (axis+rank)%rank) {
			b.BadAttr("axes", "must be different axes of %s, not %s", data.Shape, tensor.Shape(axes))
			return nil
		}
		positions = append(positions, (axis+rank)%rank)
	}
	return positions
}
