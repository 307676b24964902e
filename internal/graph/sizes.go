package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// freeSizes lists the names of the sizes that a model's inputs leave open.
func freeSizes(f *onnx.File) []string {
	names := map[string]bool{}
	for _, v := range f.Inputs {
		for axis, d := range v.Dims {
			if d.Size < 0 {
				names[dimName(&v, axis)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func dimName(v *onnx.Value, axis int) string {
	return cmp.Or(v.Dims[axis].Name, fmt.Sprintf("%s[%d]", v.Name, axis))
}

// Settable lists the names that Request.Dims can give values: a model's free sizes and its scalar inputs.
func Settable(f *onnx.File) []string {
	names := freeSizes(f)
	for i, v := range f.Inputs {
		if isScalar(&f.Inputs[i]) {
			names = append(names, v.Name)
		}
	}
	return names
}

// isFormula reports whether the name of a size says how it follows from others, as some exporters write it.
func isFormula(name string) bool { return strings.ContainsAny(name, "+-*/") }

// dimension gives the size of an axis, if it has one.
func (b *builder) dimension(v *onnx.Value, axis int) (int, bool) {
	if size := v.Dims[axis].Size; size >= 0 {
		return size, true
	}
	name := dimName(v, axis)
	if size, ok := b.dims[name]; ok || !isFormula(name) {
		return size, ok
	}
	e, err := formula.Parse(name)
	if err != nil {
		return 0, false
	}
	env := formula.Env{Scope: b.scope()}
	size, err := env.Int(e)
	return size, err == nil && size >= 0
}

// shapeOf gives a declared shape, and the names of its sizes that have no value.
func (b *builder) shapeOf(v *onnx.Value) (shape tensor.Shape, open []string) {
	shape = make(tensor.Shape, len(v.Dims))
	for axis := range v.Dims {
		size, ok := b.dimension(v, axis)
		if !ok {
			open = append(open, dimName(v, axis))
		}
		shape[axis] = size
	}
	return shape, open
}

// openSizes lists every size of the inputs that has no value.
func (b *builder) openSizes() (names []string) {
	for _, v := range b.feeds {
		if isUnsized(b.values[v.Name]) {
			_, open := b.shapeOf(v)
			names = append(names, open...)
		}
	}
	return lists.SortedSet(names)
}
