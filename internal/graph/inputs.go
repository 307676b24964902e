package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// findFeeds lists the model's inputs. Old files list their weights among them too, and a data set may give those other values.
func (b *builder) findFeeds() (list []*onnx.Value) {
	overridden := map[string]bool{}
	if b.Data != nil {
		for _, t := range b.Data.Inputs {
			overridden[t.Name] = true
		}
	}
	hasAll := b.Data != nil && len(b.Data.Inputs) == len(b.File.Inputs)
	for i, v := range b.File.Inputs {
		if b.values[v.Name] == nil || hasAll || overridden[v.Name] {
			list = append(list, &b.File.Inputs[i])
		}
	}
	return list
}

func (b *builder) addInputs() error {
	b.feeds = b.findFeeds()
	if b.Data != nil && len(b.Data.Inputs) != len(b.feeds) {
		return fmt.Errorf("the model has %d inputs, but the data set has %d", len(b.feeds), len(b.Data.Inputs))
	}
	for i, v := range b.feeds {
		var err error
		switch {
		case v.Lacking != "":
			b.values[v.Name] = &value{opaque: true, lacking: v.Lacking}
		case b.Data != nil:
			err = b.addGivenInput(v, pick(b.Data.Inputs, v.Name, i))
		case v.Dims == nil:
			b.values[v.Name] = &value{opaque: true, lacking: "an input of no declared shape, which only a data set can give"}
		default:
			err = b.addSizedInput(v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pick finds a data set's tensor by its name, or else by its place.
func pick(tensors []onnx.Tensor, name string, place int) onnx.Tensor {
	named, found := lists.Find(tensors, func(t onnx.Tensor) bool { return t.Name == name })
	if found && tensors[place].Name != name {
		return named
	}
	return tensors[place]
}

func (b *builder) addGivenInput(v *onnx.Value, t onnx.Tensor) error {
	if !fitsDeclared(t.DType, t.Shape, v) {
		return fmt.Errorf("shapes disagree: the input %s is declared as %s, but the data set has %s%s", v.Name, declaredText(v), t.DType, t.Shape)
	}
	for axis, d := range v.Dims {
		if d.Size < 0 && d.Name != "" {
			b.dims[d.Name] = t.Shape[axis]
		}
	}
	b.addSource(casefile.Tensor{Name: v.Name, DType: t.DType, Shape: t.Shape, Data: t.Data}, originOf(v))
	return nil
}

// addSizedInput leaves an input unsized while a size of it has no value. Its contents are left open unless they have a meaning.
func (b *builder) addSizedInput(v *onnx.Value) error {
	shape, open := b.shapeOf(v)
	if open != nil {
		b.values[v.Name] = &value{unsized: v}
		return nil
	}
	if !shape.Fits() {
		return fmt.Errorf("the input %s would have shape %s, above the limit of 2^40 elements", v.Name, shape)
	}
	t := casefile.Tensor{Name: v.Name, DType: v.DType, Shape: shape}
	switch number, given := b.dims[v.Name]; {
	case given && isScalar(v):
		t.Data = filled(t.DType, 1, t.DType.Encode(float64(number)))
	case isMask(v):
		t.Data = filled(t.DType, shape.Count(), t.DType.Encode(1))
	case isPositions(v) && shape.Count() <= mostFolded:
		t.Data = gen.Listed(t.DType, shape.Count(), func(i int) uint64 { return t.DType.Encode(float64(b.Step.past() + i%shape.Last())) })
	}
	b.addSource(t, originOf(v))
	return nil
}

func isMask(v *onnx.Value) bool { return strings.HasSuffix(v.Name, "mask") }

func isPositions(v *onnx.Value) bool { return v.Name == "position_ids" || v.Name == "cache_position" }

// isScalar reports whether an input is one number or flag. Exporters often write an integer as a list of one.
func isScalar(v *onnx.Value) bool {
	isListOfOne := len(v.Dims) == 1 && v.Dims[0].Size == 1 && !v.DType.IsFloat()
	return v.Lacking == "" && v.Dims != nil && (len(v.Dims) == 0 || isListOfOne)
}

func originOf(v *onnx.Value) origin {
	if isMask(v) {
		return ofSizes
	}
	return ofInputs
}

func declaredText(v *onnx.Value) string {
	parts := make([]string, len(v.Dims))
	for axis, d := range v.Dims {
		parts[axis] = cmp.Or(d.Name, "?")
		if d.Size >= 0 {
			parts[axis] = strconv.Itoa(d.Size)
		}
	}
	return fmt.Sprintf("%s[%s]", v.DType, strings.Join(parts, ", "))
}

// fitsDeclared reports whether a tensor has a declared type, rank and fixed sizes.
func fitsDeclared(dtype tensor.DType, shape tensor.Shape, v *onnx.Value) bool {
	return (v.DType == 0 || dtype == v.DType) &&
		(v.Dims == nil || slices.EqualFunc(shape, v.Dims, func(size int, d onnx.Dim) bool { return d.Size < 0 || d.Size == size }))
}
