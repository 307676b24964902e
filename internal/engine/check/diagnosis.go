package check

import (
	"math"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// roundingSize is the largest error, as a share of the values, that less exact arithmetic explains:
// in float32 that of a few float16 operands, and in float16 that of a float16 sum.
func roundingSize(t tensor.DType) float64 {
	if t == tensor.Float16 {
		return 0x1p-6
	}
	return 0x1p-9
}

// Misses measures the errors of a float output that has failed.
type Misses struct {
	// Tolerance is the one that it missed, and Typical the root mean square of its wanted values.
	Tolerance casefile.Tolerance
	Typical   float64

	size   float64
	needed casefile.Tolerance // either part would accept every element, beside the other part of Tolerance
}

// Add looks at one element.
func (m *Misses) Add(got, want float64) {
	miss := Distance(got, want)
	switch {
	case math.IsInf(miss, 1):
		m.size = miss
	case miss > m.Tolerance.Abs+m.Tolerance.Rel*math.Abs(want):
		m.size = max(m.size, miss/(math.Abs(want)+m.Typical))
		m.needed.Abs = max(m.needed.Abs, miss)
		m.needed.Rel = max(m.needed.Rel, miss/math.Abs(want))
	}
}

// Diagnosis is nil unless every error is of the size of rounding.
func (m *Misses) Diagnosis(t tensor.DType) *result.Diagnosis {
	if m.size == 0 || m.size > roundingSize(t) {
		return nil
	}
	c := &result.Diagnosis{Kind: result.RoundingMiss, Size: m.size, Tolerance: m.Tolerance.Abs, RelTolerance: m.Tolerance.Rel}
	if m.needed.Rel <= 4*m.size { // no miss lies near zero
		c.RelTolerance = withRoom(m.needed.Rel)
	} else {
		c.Tolerance = withRoom(m.needed.Abs)
	}
	return c
}

// withRoom is about twice a number, in one digit, since other data and other devices err a little more.
func withRoom(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(2*x, 'e', 0, 64), 64) // it was just written
	return rounded
}

// inexactFunctions may be off by hundreds of ulps or more: sin and cos by 2^-11, and atan by 4,096 ulps.
var inexactFunctions = []string{"sin", "cos", "tan", "asin", "acos", "atan", "atan2"}

// InexactFunctions lists the built-in functions of WGSL in a shader that are far less exact than a CPU's.
func InexactFunctions(code string) []string {
	tokens := syntax.Scan(code)
	called := map[string]bool{}
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Text == "(" {
			called[tokens[i-1].Text] = true
		}
	}
	return lists.Filter(inexactFunctions, func(name string) bool { return called[name] })
}

// Ties tests whether an integer output holds indices into an input, and differs from the wanted ones only among equal values.
type Ties struct {
	output, input tensor.Shape
	value         func(i int) float64
	// axes are those along which every wrong index so far is such a tie.
	axes  []int
	found bool
}

// wholeTensor stands for the axis of an index that counts through all of an input's elements.
const wholeTensor = -1

// NewTies begins with every axis that the shapes allow. The output has any length along it, or lacks it.
func NewTies(output, input tensor.Shape, value func(i int) float64) *Ties {
	t := &Ties{output: output, input: input, value: value, axes: []int{wholeTensor}}
	for axis := range input {
		if others := without(input, axis); slices.Equal(others, output) || len(output) == len(input) && slices.Equal(others, without(output, axis)) {
			t.axes = append(t.axes, axis)
		}
	}
	return t
}

func without(shape tensor.Shape, axis int) tensor.Shape {
	return slices.Concat(shape[:axis], shape[axis+1:])
}

// Add looks at element i.
func (t *Ties) Add(i int, got, want float64) {
	if got != want {
		t.found = true
		t.axes = slices.DeleteFunc(t.axes, func(axis int) bool { return t.pointedAt(i, axis, got) != t.pointedAt(i, axis, want) })
	}
}

// pointedAt is the input's value at an index that stands in element i. It is NaN, which equals nothing, if there is none.
func (t *Ties) pointedAt(i, axis int, index float64) float64 {
	length, start, step := t.input.Count(), 0, 1
	if axis != wholeTensor {
		length, step = t.input[axis], t.input[axis+1:].Count()
		outer := i / (t.output.Count() / t.input[:axis].Count())
		start = outer*length*step + i%step
	}
	if index < 0 || index >= float64(length) {
		return math.NaN()
	}
	return t.value(start + int(index)*step)
}

// Explain reports whether some element differed, and all that did were ties.
func (t *Ties) Explain() bool { return t.found && len(t.axes) > 0 }
