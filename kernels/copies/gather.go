package copies

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

var gather = &op.Operator{
	Name: "Gather", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data", Weight: true}, {Name: "indices", Index: true}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(0)}},
	Contract: bindGather,
	Draw:     drawGather,
}

var gatherElements = &op.Operator{
	Name: "GatherElements", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data"}, {Name: "indices", Index: true}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "axis", Default: formula.Num(0)}},
	Contract: bindGatherElements,
	Draw:     drawGatherElements,
}

var gatherND = &op.Operator{
	Name: "GatherND", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data"}, {Name: "indices", Index: true}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "batch_dims", Default: formula.Num(0)}},
	Contract: bindGatherND,
	Draw:     drawGatherND,
}

// defineIndices counts the indices' bytes, and keeps random ones within so many rows.
func defineIndices(b *op.Binder, rows int) {
	b.Bytes += b.SizeOf("indices")
	b.Valid["indices"] = op.IndicesBelow(rows)
	b.Widest["indices"] = op.IndicesFromBothEnds(rows)
}

func bindGather(b *op.Binder) {
	data, indices := moved(b, "data"), b.Input("indices", op.IndexTypes...)
	axis := b.Axis("axis", data)
	if !b.OK() {
		return
	}
	b.Output("output", data.DType, slices.Concat(data.Shape[:axis], indices.Shape, data.Shape[axis+1:]))
	rows, inner, indexCount := data.Shape[axis], data.Shape[axis+1:].Count(), indices.Count()
	defineCopy(b, data, inner)
	b.Define(map[string]int{"outer": data.Shape[:axis].Count(), "rows": rows, "inner": inner, "indexCount": indexCount}, nil)
	defineIndices(b, rows)
	defineSource(b, func(indices *gen.Reader, i int) (int, bool) {
		row, ok := op.RowAt(indices.At(i/inner%indexCount), rows)
		return (i/inner/indexCount*rows+row)*inner + i%inner, ok
	})
}

func bindGatherElements(b *op.Binder) {
	data, indices := moved(b, "data"), b.Input("indices", op.IndexTypes...)
	axis := b.Axis("axis", data)
	if !b.OK() {
		return
	}
	within := func(size, most int) bool { return size <= most }
	if len(indices.Shape) != len(data.Shape) || !slices.EqualFunc(withSize(indices.Shape, axis, 0), data.Shape, within) {
		b.BadTensor(indices, "shape", "must lie within the %s of data on every axis but %d, not be %s", data.Shape, axis, indices.Shape)
		return
	}
	b.Output("output", data.DType, indices.Shape)
	rows, inner := data.Shape[axis], data.Shape[axis+1:].Count()
	walk := op.NewWalk(indices.Shape, withSize(data.Shape.Strides(data.Shape), axis, 0))
	defineCopy(b, data, 1)
	b.Define(map[string]int{"rows": rows, "inner": inner, "rank": len(walk.Dims)}, nil)
	b.DefineLists(map[string][]int{"dims": walk.Dims, "dataStrides": walk.Strides[0]})
	defineIndices(b, rows)
	defineSource(b, func(indices *gen.Reader, i int) (int, bool) {
		row, ok := op.RowAt(indices.At(i), rows)
		return walk.Offset(0, i) + row*inner, ok
	})
}

func bindGatherND(b *op.Binder) {
	data, indices := moved(b, "data"), b.Input("indices", op.IndexTypes...)
	if len(data.Shape) == 0 || len(indices.Shape) == 0 {
		b.BadTensor(indices, "shape", "must have an axis, and so must data")
		return
	}
	batchAxes := b.Between("batch_dims", 0, min(len(data.Shape), len(indices.Shape))-1)
	if !b.OK() {
		return
	}
	depth, tuples := indices.Shape.Last(), indices.Shape[:len(indices.Shape)-1]
	if depth < 1 || batchAxes+depth > len(data.Shape) || !slices.Equal(tuples[:batchAxes], data.Shape[:batchAxes]) {
		b.BadTensor(indices, "shape", "must begin with %s and end with a size from 1 to %d, not be %s", data.Shape[:batchAxes], len(data.Shape)-batchAxes, indices.Shape)
		return
	}
	indexed, rest := data.Shape[batchAxes:][:depth], data.Shape[batchAxes+depth:]
	b.Output("output", data.DType, slices.Concat(tuples, rest))
	inner, indexCount := rest.Count(), tuples[batchAxes:].Count()
	defineCopy(b, data, inner)
	b.Define(map[string]int{"inner": inner, "indexCount": indexCount, "rank": depth, "places": indexed.Count()}, nil)
	b.DefineLists(map[string][]int{"dataDims": indexed})
	defineIndices(b, slices.Min(indexed))
	defineSource(b, func(indices *gen.Reader, i int) (int, bool) {
		tuple := i / inner
		place, ok := placeOf(indices, tuple, indexed)
		return (tuple/indexCount*indexed.Count()+place)*inner + i%inner, ok
	})
}
