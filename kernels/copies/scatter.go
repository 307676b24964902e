package copies

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

var scatterND = &op.Operator{
	Name: "ScatterND", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data"}, {Name: "indices", Index: true}, {Name: "updates"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "reduction", Type: op.String, Optional: true, Only: []formula.Value{formula.Str("none")}}},
	Contract: bindScatterND,
	Draw:     drawScatterND,
}

func bindScatterND(b *op.Binder) {
	data, indices := moved(b, "data"), b.Input("indices", op.IndexTypes...)
	depth := indices.Shape.Last()
	if len(indices.Shape) == 0 || depth < 1 || depth > len(data.Shape) {
		b.BadTensor(indices, "shape", "must end with a size from 1 to %d, not be %s", len(data.Shape), indices.Shape)
		return
	}
	tuples, indexed, rest := indices.Shape[:len(indices.Shape)-1], data.Shape[:depth], data.Shape[depth:]
	b.Shape(b.InputLike("updates", data), slices.Concat(tuples, rest)...)
	b.Output("output", data.DType, data.Shape)
	inner := rest.Count()
	defineCopy(b, data, inner)
	b.Define(map[string]int{"inner": inner, "indexCount": tuples.Count(), "rank": depth, "places": indexed.Count()}, nil)
	b.DefineLists(map[string][]int{"dataDims": indexed})
	defineIndices(b, slices.Min(indexed))
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		lastTuple := map[int]int{}
		for tuple := range tuples.Count() {
			if place, ok := placeOf(in("indices"), tuple, indexed); ok {
				lastTuple[place] = tuple
			}
		}
		data, updates := in("data"), in("updates")
		return func(i int) op.Element {
			if tuple, updated := lastTuple[i/inner]; updated {
				return op.CopyOf(updates, tuple*inner+i%inner)
			}
			return op.CopyOf(data, i)
		}
	}
}

// placeOf gives the place that a tuple of indices points to within some axes. It is not ok if an index is out of range.
func placeOf(indices *gen.Reader, tuple int, axes []int) (place int, ok bool) {
	for axis, rows := range axes {
		row, ok := op.RowAt(indices.At(tuple*len(axes)+axis), rows)
		if !ok {
			return 0, false
		}
		place = place*rows + row
	}
	return place, true
}
