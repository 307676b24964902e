package op

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Binder gives a contract its checks. Each records a fault and goes on, so a
// contract asks OK only before it relies on what was checked.
type Binder struct {
	*Call
	faults []Fault
	spelt  map[string]string // a tensor's name as the file has it
}

// The types of values and of indices.
var (
	FloatTypes = []tensor.DType{tensor.Float32, tensor.Float16}
	IndexTypes = []tensor.DType{tensor.Int32, tensor.Int64, tensor.Uint32}
)

// OK reports whether every check so far has held.
func (b *Binder) OK() bool { return len(b.faults) == 0 }

// BadAttr records a fault in an attribute.
func (b *Binder) BadAttr(name, format string, args ...any) {
	b.Fail([]string{"attrs", name}, format, args...)
}

// BadTensor records a fault in a field of a tensor, such as its "shape".
func (b *Binder) BadTensor(t *casefile.Tensor, field, format string, args ...any) {
	group := "outputs"
	if slices.ContainsFunc(b.Case.Inputs, func(in casefile.Tensor) bool { return in.Name == t.Name }) {
		group = "inputs"
	}
	b.Fail([]string{group, cmp.Or(b.spelt[t.Name], t.Name), field}, format, args...)
	if field == "dtype" {
		b.excuseLast()
	}
}

// unquoted gives the number that a text spells, since 64-bit integers are often quoted.
func unquoted(v formula.Value) formula.Value {
	if f, err := strconv.ParseFloat(v.Str, 64); err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return formula.Num(f)
	}
	return v
}

// Number reads an attribute, which may be quoted.
func (b *Binder) Number(name string) float64 {
	v := unquoted(b.Case.Attrs[name])
	f, err := v.Float()
	if err != nil {
		b.BadAttr(name, "%v", err)
	}
	b.Case.Attrs[name] = formula.Num(f)
	return f
}

// Float32 reads a number, rounded as a shader gets it.
func (b *Binder) Float32(name string) float64 {
	f := float64(float32(b.Number(name)))
	if math.IsInf(f, 0) {
		b.BadAttr(name, "does not fit in a float32")
	}
	return f
}

// Integer reads a whole-number attribute.
func (b *Binder) Integer(name string) int {
	f := b.Number(name)
	n, err := formula.Num(f).Int()
	if err != nil {
		b.BadAttr(name, "%v", err)
	} else if math.Abs(f) > 1<<63 {
		b.BadAttr(name, "%g does not fit in 64 bits", f)
	}
	return n
}

// IntegerIf reads an integer attribute that must meet a rule.
func (b *Binder) IntegerIf(name, rule string, holds func(int) bool) int {
	faults := len(b.faults)
	n := b.Integer(name)
	if len(b.faults) == faults && !holds(n) {
		b.BadAttr(name, "must be %s, not %s", rule, formula.Num(b.Number(name)))
	}
	return n
}

// Between reads an integer attribute from lo to hi.
func (b *Binder) Between(name string, lo, hi int) int {
	rule := "from " + strconv.Itoa(lo) + " to " + strconv.Itoa(hi)
	if hi == tensor.MaxElements {
		rule = "from " + strconv.Itoa(lo) + " to 2^40"
	}
	return b.IntegerIf(name, rule, func(n int) bool { return n >= lo && n <= hi })
}

// OneOf reads an integer attribute that must be one of the choices.
func (b *Binder) OneOf(name string, choices ...int) int {
	return b.IntegerIf(name, alternatives(choices, strconv.Itoa), func(n int) bool { return slices.Contains(choices, n) })
}

// Choice reads a text attribute that must be one of the choices.
func (b *Binder) Choice(name string, choices ...string) string {
	value := b.Case.Attrs[name]
	if !slices.Contains(choices, value.Str) {
		b.BadAttr(name, "must be %s, not %s", alternatives(choices, strconv.Quote), value)
	}
	return value.Str
}

func alternatives[T any](choices []T, spell func(T) string) string {
	words := lists.Map(choices, spell)
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return words[0]
}

// Input returns the named input, or nil if it is left out, and checks its type.
func (b *Binder) Input(name string, types ...tensor.DType) *casefile.Tensor {
	t := b.Case.Tensor(name)
	if t != nil && len(types) > 0 && !slices.Contains(types, t.DType) {
		b.BadTensor(t, "dtype", "must be %s, not %s", alternatives(types, tensor.DType.String), t.DType)
	}
	return t
}

// InputLike returns an input that must have the type of another.
func (b *Binder) InputLike(name string, other *casefile.Tensor) *casefile.Tensor {
	t := b.Case.Tensor(name)
	if t != nil && t.DType != other.DType {
		b.BadTensor(t, "dtype", "must be %s, like %s, not %s", other.DType, other.Name, t.DType)
	}
	return t
}

// Shape checks the shape of a tensor, if the case has it.
func (b *Binder) Shape(t *casefile.Tensor, want ...int) {
	if t != nil && !slices.Equal(t.Shape, want) {
		b.BadTensor(t, "shape", "must be %s, not %s", tensor.Shape(want), t.Shape)
	}
}

// Output checks a declared output, or adds one that the case leaves out.
func (b *Binder) Output(name string, dtype tensor.DType, shape tensor.Shape) {
	t := b.Case.Tensor(name)
	switch {
	case !shape.Fits() || len(shape) > tensor.MaxRank:
		b.Fail([]string{"outputs", name}, "would have shape %s; the limits are rank %d and 2^40 elements", shape, tensor.MaxRank)
	case t == nil:
		b.Case.Outputs = append(b.Case.Outputs, casefile.Tensor{Name: name, DType: dtype, Shape: shape})
	case t.DType == 0: // a graph asks for an optional output by its name alone
		t.DType, t.Shape = dtype, shape
	default:
		b.Shape(t, shape...)
		if t.DType != dtype {
			b.BadTensor(t, "dtype", "must be %s, not %s", dtype, t.DType)
		}
	}
}

// SizeOf adds up the sizes of those of the named tensors that the case has.
func (b *Binder) SizeOf(names ...string) float64 {
	total := 0
	for _, name := range names {
		if t := b.Case.Tensor(name); t != nil {
			total += t.Bytes()
		}
	}
	return float64(total)
}

// SizeOfAll adds up the sizes of all the case's tensors. The outputs must have been declared.
func (b *Binder) SizeOfAll() float64 { return float64(b.Case.Bytes()) }

// Define gives manifests and shaders named values.
func (b *Binder) Define(sizes map[string]int, flags map[string]bool) {
	for name, n := range sizes {
		b.Sizes[name] = formula.Num(n)
	}
	for name, flag := range flags {
		b.Sizes[name] = formula.Bool(flag)
	}
}

// DefineLists is Define for lists of sizes.
func (b *Binder) DefineLists(sizes map[string][]int) {
	for name, list := range sizes {
		b.Sizes[name] = formula.Ints(list)
	}
}

// IndicesBelow are random indices into n rows.
func IndicesBelow(n int) gen.Spec { return gen.Spec{Kind: gen.Uniform, Max: float64(max(n-1, 0))} }

// BlockScales are of the size that quantized weights have in real models.
var BlockScales = gen.Spec{Kind: gen.Uniform, Min: 0.01, Max: 0.1}
