package elementwise

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = operatorsOf(slices.Concat(arithmetic, functions, activations, logic, choices))

func operatorsOf(rows []row) (operators []*op.Operator) {
	for _, r := range rows {
		o := &op.Operator{
			Name: r.name, Domain: cmp.Or(r.domain, op.ONNXDomain),
			Inputs: r.tensors.inputs, Outputs: []op.Param{r.tensors.output}, Attrs: r.attrs,
			Contract: r.bind, Draw: r.draw,
		}
		if r.name == "Gelu" { // ONNX Runtime had it first
			o.AlsoIn = []string{op.MicrosoftDomain}
		}
		operators = append(operators, o)
	}
	return operators
}

// tensors are an operator's inputs and its output.
type tensors struct {
	inputs []op.Param
	output op.Param
}

// unary and binary take the names that the tensors have in ONNX.
func unary(x, y string) tensors {
	return tensors{[]op.Param{{Name: "x", ONNX: x}}, op.Param{Name: "y", ONNX: y}}
}

func binary(a, b, c string) tensors {
	return tensors{[]op.Param{{Name: "a", ONNX: a}, {Name: "b", ONNX: b}}, op.Param{Name: "c", ONNX: c}}
}

const condition = "condition"

var (
	whereTensors = tensors{[]op.Param{{Name: condition}, {Name: "x", ONNX: "X"}, {Name: "y", ONNX: "Y"}}, op.Param{Name: "output"}}
	clipTensors  = tensors{
		[]op.Param{{Name: "x", ONNX: "input"}, {Name: "low", ONNX: "min", Optional: true}, {Name: "high", ONNX: "max", Optional: true}},
		op.Param{Name: "y", ONNX: "output"},
	}
)

type typeSet []tensor.DType

var (
	flags      = typeSet{tensor.Bool}
	floatsOnly = typeSet{tensor.Float32, tensor.Float16, tensor.Float64}
	integers   = typeSet{tensor.Int8, tensor.Uint8, tensor.Int16, tensor.Uint16, tensor.Int32, tensor.Uint32, tensor.Int64, tensor.Uint64}
	numbers    = slices.Concat(floatsOnly, integers)
	everyType  = slices.Concat(numbers, flags)
)

// inputTypes lists what the operator takes.
func (r row) inputTypes() typeSet {
	if r.float == nil || slices.Contains(r.types, tensor.Float32) {
		return r.types
	}
	return slices.Concat(floatsOnly, r.types)
}

// The forms of shader that serve a call.
const (
	unaryForm  = "unary"  // floats from one float
	binaryForm = "binary" // floats from two
	bitsForm   = "bits"   // any other
)

func (r row) bind(b *op.Binder) {
	dtype := r.checkTypes(b)
	result, set := cmp.Or(r.result, dtype), r.settings(b)
	if r.name == "Cast" {
		result = castTarget(b)
	}
	shape := broadcastShape(b)
	if !b.OK() || result == 0 {
		return
	}
	b.Output(r.tensors.output.Name, result, shape)
	if !b.OK() {
		return
	}

	form, limit := bitsForm, r.bound
	switch {
	case r.float == nil || !result.IsFloat():
		limit = bound{exact: true}
	case r.name == "Cast": // WGSL may round to either neighbour, which is the one ulp that every inexact element has
		limit.exact = dtype.IsFloat() && result.Bits() >= dtype.Bits() || dtype.Bits() <= 8
	case len(r.tensors.inputs) == 1:
		form = unaryForm
	default:
		form = binaryForm
	}
	limit.absolute *= max(math.Abs(set.alpha), 1) * max(math.Abs(set.beta), 1)
	b.Sizes["form"], b.Sizes["errorTerms"] = formula.Str(form), limit.terms()
	b.AbsoluteError = limit.absolute
	walk := defineOperands(b, shape, dtype, result)
	if dtype.IsFloat() {
		maps.Copy(b.Valid, r.valid)
	}
	b.Reference = func(in op.Inputs, _ string) func(int) op.Element {
		read := r.reader(b.Case, in, walk)
		return func(i int) op.Element {
			v := operands{a: read(0, i), b: read(1, i), c: read(2, i), result: result, settings: set}
			if r.float == nil || !result.IsFloat() {
				return op.Wrapped(result, int64(r.exact(v)))
			}
			values := floats{v.a.float(), v.b.float(), set}
			return limit.element(values, r.float(values))
		}
	}
}

// checkTypes returns the type of the first input that is no condition.
func (r row) checkTypes(b *op.Binder) tensor.DType {
	var first *casefile.Tensor
	for _, t := range b.Case.Inputs {
		switch {
		case t.DType.Bits() < 8:
			b.Lacks("%s", t.DType)
			first = cmp.Or(first, &t)
		case t.Name == condition:
			b.Input(t.Name, tensor.Bool)
		case first == nil:
			first = b.Input(t.Name, r.inputTypes()...)
		case r.name == "Pow":
			b.Input(t.Name, numbers...)
			if !first.DType.IsFloat() && t.DType != first.DType {
				b.LacksKernel("a base of %s and an exponent of %s", first.DType, t.DType)
			}
		default:
			b.InputLike(t.Name, first)
		}
		if t.DType == tensor.Float64 || r.name == "Mod" && t.DType.IsFloat() {
			b.LacksKernel("%s", t.DType)
		}
	}
	return cmp.Or(first, &b.Case.Inputs[0]).DType
}

// settings reads the attributes, and gives shaders those that are numbers.
func (r row) settings(b *op.Binder) (set settings) {
	next := &set.alpha
	for _, a := range r.attrs {
		switch {
		case a.Default.Kind == formula.Missing:
			continue
		case a.Type == op.String:
			set.approximate = b.Choice(a.Name, "none", "tanh") == "tanh"
			continue
		case a.Type == op.Float:
			*next = b.Float32(a.Name)
		default:
			*next = float64(b.OneOf(a.Name, 0, 1))
		}
		b.Sizes[a.Name], next = formula.Num(*next), &set.beta
	}
	return set
}

// castTarget gives no type if the case is a skip for it.
func castTarget(b *op.Binder) tensor.DType {
	code := b.IntegerIf("to", "the ONNX code of a type, such as 1 for float32 or 10 for float16", func(n int) bool { return n > 0 })
	to, known := tensor.FromONNX(code)
	switch {
	case !known || to.Bits() < 8:
		b.Lacks("to = %d", code)
		return 0
	case to == tensor.Float64:
		b.LacksKernel("%s", to)
	}
	return to
}

func broadcastShape(b *op.Binder) (shape tensor.Shape) {
	for _, t := range b.Case.Inputs {
		joined, ok := tensor.Broadcast(shape, t.Shape)
		if !ok {
			b.BadTensor(&t, "shape", "%s does not broadcast with the %s of the inputs before it", t.Shape, shape)
			return nil
		}
		shape = joined
	}
	return shape
}

// defineOperands counts the work, and tells shaders where the inputs' elements lie.
func defineOperands(b *op.Binder, shape tensor.Shape, dtype, result tensor.DType) op.Walk {
	strides := lists.Map(b.Case.Inputs, func(t casefile.Tensor) []int { return t.Shape.Strides(shape) })
	names := formula.ListOf(b.Case.Inputs, func(t casefile.Tensor) formula.Value { return formula.Str(t.Name) })
	walk := op.NewWalk(shape, strides...)
	for i, steps := range walk.Strides {
		b.Sizes["strides"+"ABC"[i:i+1]] = formula.Ints(steps)
	}
	b.Sizes["dims"], b.Sizes["operands"] = formula.Ints(walk.Dims), names
	b.Sizes["resultName"], b.Sizes["resultType"] = formula.Str(b.Case.Outputs[0].Name), formula.Str(result.String())
	b.Define(
		map[string]int{"count": shape.Count(), "rank": len(walk.Dims), "inputBytes": dtype.Bytes(1), "resultBytes": result.Bytes(1)},
		map[string]bool{"isFloat": dtype.IsFloat(), "isSigned": dtype.IsSigned()},
	)
	b.Bytes = b.SizeOfAll()
	b.Flops = float64((len(strides) - 1) * shape.Count())
	return walk
}

// reader returns the function that gives what the operator's input number n has for output element i.
func (r row) reader(c *casefile.Case, in op.Inputs, walk op.Walk) func(n, i int) number {
	var readers [3]*gen.Reader
	var places [3]int // in the walk, which has only the inputs that are there
	for place, t := range c.Inputs {
		n := slices.Index(op.Names(r.tensors.inputs), t.Name)
		readers[n], places[n] = in(t.Name), place
	}
	return func(n, i int) number {
		input := readers[n]
		if input == nil {
			return number{}
		}
		return number{input.DType(), uint64(input.Int(walk.Offset(places[n], i)))}
	}
}
