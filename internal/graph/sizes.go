package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// The names that exporters give a decoder's free sizes.
const (
	batchSize   = "batch_size"
	newTokens   = "sequence_length"
	totalTokens = "total_sequence_length"
	pastTokens  = "past_sequence_length"
)

// Step is how many tokens go into a decoder, and how many there are with those before them.
type Step struct{ New, Total int }

// The steps that a decoder is run on unless others are asked for.
var (
	Decode  = Step{New: 1, Total: 1024}
	Prefill = Step{New: 512, Total: 512}
)

// ParseStep reads NEW:TOTAL.
func ParseStep(text string) (Step, error) {
	const mostTokens = 1 << 20
	first, second, _ := strings.Cut(text, ":")
	fresh, errNew := strconv.Atoi(first)
	total, errTotal := strconv.Atoi(second)
	if errNew != nil || errTotal != nil || fresh < 1 || total < fresh || total > mostTokens {
		return Step{}, fmt.Errorf("a step is NEW:TOTAL, such as 1:1024, with 1 <= NEW <= TOTAL <= %d", mostTokens)
	}
	return Step{fresh, total}, nil
}

// Name ends the name of a step's case.
func (s Step) Name() string {
	switch s {
	case Decode:
		return "decode"
	case Prefill:
		return "prefill"
	}
	return fmt.Sprintf("%d-of-%d", s.New, s.Total)
}

// DefaultSteps gives a decoder's two usual steps, or the one that the given sizes fix.
func DefaultSteps(dims map[string]int) []Step {
	if dims[newTokens] == 0 && dims[totalTokens] == 0 {
		return []Step{Decode, Prefill}
	}
	fresh := cmp.Or(dims[newTokens], 1)
	return []Step{{fresh, cmp.Or(dims[totalTokens], dims[pastTokens]+fresh)}}
}

// FreeSizes lists the names of the sizes that a model's inputs leave open.
func FreeSizes(f *onnx.File) []string {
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

// IsDecoder reports whether a step's tokens can size a model.
func IsDecoder(f *onnx.File) bool {
	free := FreeSizes(f)
	return slices.Contains(free, newTokens) && (slices.Contains(free, totalTokens) || slices.Contains(free, pastTokens))
}

// sizings lists the values of the free sizes to try in turn. A decoder's cache has room for all
// tokens and is updated in place. Where the graph appends to it instead, it has only the past ones.
func (r Request) sizings() (list []map[string]int) {
	free := FreeSizes(r.File)
	add := func(dims map[string]int) {
		for _, name := range free {
			if size, given := r.Dims[name]; given && (r.Step == nil || name != newTokens && name != totalTokens) {
				dims[name] = size
			}
		}
		list = append(list, dims)
	}
	if r.Data != nil {
		return []map[string]int{{}}
	} else if r.Step == nil {
		add(map[string]int{})
		return list
	}
	for _, past := range []int{r.Step.Total, r.Step.Total - r.Step.New} {
		if past < r.Step.Total || slices.Contains(free, totalTokens) {
			add(map[string]int{batchSize: 1, newTokens: r.Step.New, totalTokens: r.Step.Total, pastTokens: past})
		}
	}
	return list
}

// size gives a dimension's value, if it has one. Some exporters write a sum of names as the name.
func (b *builder) size(v *onnx.Value, axis int) (int, bool) {
	if size := v.Dims[axis].Size; size >= 0 {
		return size, true
	}
	name := dimName(v, axis)
	if size, ok := b.dims[name]; ok || !strings.ContainsAny(name, "+-*") {
		return size, ok
	}
	scope := formula.Scope{}
	for name, size := range b.dims {
		scope[name] = formula.Num(size)
	}
	e, err := formula.Parse(name)
	if err != nil {
		return 0, false
	}
	size, err := e.Int(scope)
	return size, err == nil && size >= 0
}

// shapeOf gives a declared shape, and the names of its sizes that have no value.
func (b *builder) shapeOf(v *onnx.Value) (shape tensor.Shape, open []string) {
	shape = make(tensor.Shape, len(v.Dims))
	for axis := range v.Dims {
		var ok bool
		if shape[axis], ok = b.size(v, axis); !ok {
			open = append(open, dimName(v, axis))
		}
	}
	return shape, open
}

// freeSizeError lists every size of the inputs that has no value.
func (b *builder) freeSizeError() error {
	var names []string
	for i := range b.File.Inputs {
		_, open := b.shapeOf(&b.File.Inputs[i])
		names = append(names, open...)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > 1 {
		return fmt.Errorf("the free sizes %s have no value; give each with --dim NAME=N", strings.Join(names, ", "))
	}
	return fmt.Errorf("the free size %s has no value; give it with --dim %[1]s=N", strings.Join(names, ""))
}

func declaredText(v *onnx.Value) string {
	parts := make([]string, len(v.Dims))
	for axis, d := range v.Dims {
		if parts[axis] = cmp.Or(d.Name, "?"); d.Size >= 0 {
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

// CheckSizes refuses sizes that contradict a step, or that are no step themselves.
func CheckSizes(steps []Step, dims map[string]int) error {
	_, hasNew := dims[newTokens]
	if _, hasTotal := dims[totalTokens]; len(steps) > 0 && (hasNew || hasTotal) {
		return fmt.Errorf("--step sets %s and %s, so --dim cannot set them too", newTokens, totalTokens)
	}
	step := DefaultSteps(dims)[0]
	if step.Total < step.New {
		return fmt.Errorf("%s cannot be less than %s", totalTokens, newTokens)
	}
	return nil
}
