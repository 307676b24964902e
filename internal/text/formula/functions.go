package formula

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/spell"
)

const (
	variadic = -1
	// callSteps is about what the slowest function takes, in steps of other kinds.
	callSteps = 16
)

type function struct {
	arity int
	call  func(args []Value) (Value, error)
}

var functions = map[string]function{
	"numel":      {1, ofShape(func(s tensor.Shape) int { return s.Count() })},
	"rank":       {1, ofShape(func(s tensor.Shape) int { return len(s) })},
	"dim":        {2, dim},
	"dtypeBytes": {1, dtypeBytes},
	"ceil":       {1, numeric(func(x []float64) float64 { return math.Ceil(x[0]) })},
	"floor":      {1, numeric(func(x []float64) float64 { return math.Floor(x[0]) })},
	"ceilDiv":    {2, numeric(func(x []float64) float64 { return math.Ceil(x[0] / x[1]) })},
	"pow":        {2, numeric(func(x []float64) float64 { return math.Pow(x[0], x[1]) })},
	"pow2ceil":   {1, numeric(func(x []float64) float64 { return pow2ceil(x[0]) })},
	"log2":       {1, numeric(func(x []float64) float64 { return math.Log2(x[0]) })},
	"bestSplit":  {4, numeric(func(x []float64) float64 { return bestSplit(x[0], x[1], x[2], x[3]) })},
	"min":        {variadic, numeric(slices.Min[[]float64])},
	"max":        {variadic, numeric(slices.Max[[]float64])},
	"broadcast":  {variadic, broadcast},
	"strides":    {2, strides},
}

func (env *Env) call(name string, arguments []ast.Node) (Value, error) {
	f, ok := functions[name]
	switch {
	case !ok:
		return Value{}, fmt.Errorf("unknown function %q%s", name, spell.Hint(name, slices.Sorted(maps.Keys(functions))))
	case len(arguments) == 0:
		return Value{}, fmt.Errorf("%s needs an argument", name)
	case f.arity != variadic && len(arguments) != f.arity:
		return Value{}, fmt.Errorf("%s takes %d, not %d, arguments", name, f.arity, len(arguments))
	}
	args, err := env.evalAll(arguments...)
	if err != nil {
		return Value{}, err
	}
	if err := env.spend(callSteps); err != nil {
		return Value{}, err
	}
	v, err := f.call(args)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return v, err
}

func numeric(f func([]float64) float64) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		x, err := lists.TryMap(args, Value.Float)
		if err != nil {
			return Value{}, err
		}
		return finite(f(x))
	}
}

func pow2ceil(x float64) float64 {
	if x <= 1 {
		return 1
	}
	fraction, exp := math.Frexp(x)
	if fraction == 0.5 {
		return x
	}
	return math.Ldexp(1, exp)
}

// bestSplit gives the number of parts to cut each task into, so that the units, taking one part each
// at a time, finish soonest. Cutting a task adds overhead, as a share of its whole time, to each part.
func bestSplit(tasks, units, overhead, most float64) float64 {
	const limit = 1024 // keeps the search short, whatever a manifest asks
	best, least := 1.0, math.Ceil(tasks/units)
	for parts := 2.0; parts <= min(most, limit); parts++ {
		time := math.Ceil(tasks*parts/units) * (1/parts + overhead)
		if time < least {
			best, least = parts, time
		}
	}
	return best
}

// Shape reads a list as a tensor's shape.
func (v Value) Shape() (tensor.Shape, error) {
	if len(v.Items) > tensor.MaxRank {
		return nil, fmt.Errorf("the rank is %d; the limit is %d", len(v.Items), tensor.MaxRank)
	}
	dims, err := v.IntList()
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(dims, func(d int) bool { return d < 0 }):
		return nil, fmt.Errorf("%s has a negative size", v)
	case !tensor.Shape(dims).Fits():
		return nil, fmt.Errorf("%s has too many elements; the limit is 2^40", v)
	}
	return dims, nil
}

func ofShape(f func(tensor.Shape) int) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		shape, err := args[0].Shape()
		return Num(f(shape)), err
	}
}

func dim(args []Value) (Value, error) {
	list := args[0]
	if list.Kind != List {
		return Value{}, fmt.Errorf("%s is %s, not a list", list, list.Kind)
	}
	axis, err := args[1].Int()
	if err != nil {
		return Value{}, err
	}
	n := len(list.Items)
	if axis < -n || axis >= n {
		return Value{}, fmt.Errorf("%s has no axis %d", list, axis)
	}
	return list.Items[(axis+n)%n], nil
}

// DType reads the name of a type.
func (v Value) DType() (tensor.DType, error) {
	t, ok := tensor.ParseDType(v.Str)
	if !ok {
		return 0, fmt.Errorf("%s is not a type", v)
	}
	return t, nil
}

func dtypeBytes(args []Value) (Value, error) {
	t, err := args[0].DType()
	return Num(float64(t.Bits()) / 8), err
}

// broadcast gives the shape that its arguments broadcast to, by NumPy's rule.
func broadcast(args []Value) (Value, error) {
	var out tensor.Shape
	for _, arg := range args {
		shape, err := arg.Shape()
		if err != nil {
			return Value{}, err
		}
		joined, ok := tensor.Broadcast(out, shape)
		if !ok {
			return Value{}, fmt.Errorf("%s and %s do not broadcast", Ints(out), arg)
		}
		out = joined
	}
	return Ints(out), nil
}

// strides gives, for each axis of the second shape, how far a step along it
// moves in a tensor of the first shape: 0 where that tensor is broadcast.
func strides(args []Value) (Value, error) {
	joined, err := broadcast(args)
	if err != nil {
		return Value{}, err
	}
	if !joined.Equal(args[1]) {
		return Value{}, fmt.Errorf("%s does not broadcast to %s", args[0], args[1])
	}
	from, _ := args[0].Shape() // both were read as shapes above
	to, _ := joined.Shape()
	return Ints(from.Strides(to)), nil
}
