package onnx

import (
	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// sparseTensor reads a tensor of which only some elements are given, and fills the others with zeros.
func (r reader) sparseTensor(s span) Tensor {
	var values, indices Tensor
	var shape tensor.Shape
	r.holdsAll = true
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			values = r.tensor(f.span)
		case 2:
			indices = r.tensor(f.span)
		case 3:
			for size := range r.numbers(f, protowire.VarintType) {
				shape = append(shape, int(size))
			}
		}
	}
	t := Tensor{Name: values.Name, DType: values.DType, Lacking: values.Lacking, Shape: shape}
	r.checkShape(&t)
	if t.DType == 0 && t.Lacking == "" {
		r.fail("a sparse tensor has no values")
	}
	if r.err == nil && values.Data != nil && indices.Data != nil && r.hold(t.Bytes()) {
		t.Data = &gen.Spec{Kind: gen.Values, Packed: r.scattered(&t, &values, &indices)}
	}
	return t
}

// scattered puts each value at its place: one index into all of the tensor, or one for each axis.
func (r reader) scattered(t, values, indices *Tensor) []byte {
	axes := t.Shape
	if len(indices.Shape) < 2 {
		axes = tensor.Shape{t.Shape.Count()}
	}
	if indices.DType.IsFloat() || indices.Shape.Count() != values.Shape.Count()*len(axes) {
		r.fail("the sparse tensor %s has indices of %s%s for %d values", t.Name, indices.DType, indices.Shape, values.Shape.Count())
		return nil
	}
	dense := make([]byte, t.Bytes())
	for i := range values.Shape.Count() {
		place := 0
		for axis, size := range axes {
			index := indices.DType.Get(indices.Data.Packed, i*len(axes)+axis)
			if index >= uint64(size) {
				r.fail("the sparse tensor %s has an index outside its shape %s", t.Name, t.Shape)
				return nil
			}
			place = place*size + int(index)
		}
		t.DType.Put(dense, place, t.DType.Get(values.Data.Packed, i))
	}
	return dense
}
