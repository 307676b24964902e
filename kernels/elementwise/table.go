// Package elementwise has the operators whose every output element depends on one element of each input.
// Each is a row of the table here, and one of a table in activation.wgsl, binary.wgsl or bits_table.wgsl.
package elementwise

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// row is an operator. It takes floats if it has a float function, and whatever types lists if it has an exact one.
type row struct {
	name string
	// domain is ONNX's own unless it is set.
	domain  string
	tensors tensors
	attrs   []op.Attr
	// float computes a result that is a float, and bound says how far a kernel may be from it.
	float func(v floats) float64
	bound bound
	// exact gives the bits of any other result, of which the output's type keeps the low ones.
	exact func(v operands) uint64
	types typeSet
	// result is the output's type, if that is not the type of the inputs.
	result tensor.DType
	// valid has random contents for the inputs that cannot take just any float.
	valid map[string]gen.Spec
}

// The random contents of divisors, and of what a root or a logarithm is taken of.
var (
	nearOne  = gen.Spec{Kind: gen.Uniform, Min: 0.25, Max: 4}
	positive = gen.Spec{Kind: gen.Uniform, Min: 0.01, Max: 8}
)

func floatAttr(name string, otherwise float64) op.Attr {
	return op.Attr{Name: name, Type: op.Float, Default: formula.Num(otherwise)}
}

func flagAttr(name string, otherwise int) op.Attr {
	return op.Attr{Name: name, Default: formula.Num(otherwise)}
}

var arithmetic = []row{
	{name: "Add", tensors: binary("A", "B", "C"), types: integers,
		float: func(v floats) float64 { return v.a + v.b },
		exact: func(v operands) uint64 { return v.a.bits + v.b.bits }},
	{name: "Sub", tensors: binary("A", "B", "C"), types: integers,
		float: func(v floats) float64 { return v.a - v.b },
		exact: func(v operands) uint64 { return v.a.bits - v.b.bits }},
	{name: "Mul", tensors: binary("A", "B", "C"), types: integers,
		float: func(v floats) float64 { return v.a * v.b },
		exact: func(v operands) uint64 { return v.a.bits * v.b.bits }},
	{name: "Div", tensors: binary("A", "B", "C"), types: integers, valid: map[string]gen.Spec{"b": nearOne},
		float: func(v floats) float64 { return v.a / v.b }, bound: bound{ulps: 2.5},
		exact: quotient},
	{name: "Mod", tensors: binary("A", "B", "C"), types: numbers, attrs: []op.Attr{flagAttr("fmod", 0)},
		exact: remainder},
	{name: "Pow", tensors: binary("X", "Y", "Z"), types: integers, valid: map[string]gen.Spec{"a": nearOne},
		float: func(v floats) float64 { return math.Pow(v.a, v.b) }, bound: bound{ulps: 3, ulpsPerB: 3, ulpsPerLog: 6.5},
		exact: power},
	{name: "Neg", tensors: unary("X", "Y"), types: integers,
		float: func(v floats) float64 { return -v.a },
		exact: func(v operands) uint64 { return -v.a.bits }},
	{name: "Abs", tensors: unary("X", "Y"), types: integers,
		float: of(math.Abs),
		exact: func(v operands) uint64 { return v.a.magnitude() }},
	{name: "Sign", tensors: unary("input", "output"), types: integers,
		float: of(sign), bound: bound{exact: true},
		exact: func(v operands) uint64 { return uint64(int64(sign(v.a.float()))) }},
	{name: "Floor", tensors: unary("X", "Y"), float: of(math.Floor), bound: bound{exact: true}},
	{name: "Ceil", tensors: unary("X", "Y"), float: of(math.Ceil), bound: bound{exact: true}},
	{name: "Round", tensors: unary("X", "Y"), float: of(math.RoundToEven), bound: bound{exact: true}},
}

var functions = []row{
	{name: "Reciprocal", tensors: unary("X", "Y"), valid: map[string]gen.Spec{"x": nearOne},
		float: func(v floats) float64 { return 1 / v.a }, bound: bound{ulps: 2.5}},
	{name: "Sqrt", tensors: unary("X", "Y"), valid: map[string]gen.Spec{"x": positive},
		float: of(math.Sqrt), bound: bound{ulps: 4.5}},
	{name: "Exp", tensors: unary("input", "output"), valid: map[string]gen.Spec{"x": {Kind: gen.Uniform, Min: -10, Max: 10}},
		float: of(math.Exp), bound: bound{ulps: 3, ulpsPerLog: 2}},
	{name: "Log", tensors: unary("input", "output"), valid: map[string]gen.Spec{"x": positive},
		float: of(math.Log), bound: bound{absolute: logError, ulps: 3}},
	{name: "Sin", tensors: unary("input", "output"), float: of(math.Sin), bound: bound{absolute: sineError, perInput: 4 * u}},
	{name: "Cos", tensors: unary("input", "output"), float: of(math.Cos), bound: bound{absolute: sineError, perInput: 4 * u}},
	{name: "Erf", tensors: unary("input", "output"), float: of(math.Erf), bound: bound{absolute: tanhError}},
	{name: "Tanh", tensors: unary("input", "output"), float: of(math.Tanh), bound: bound{absolute: tanhError}},
}

var activations = []row{
	{name: "Sigmoid", tensors: unary("X", "Y"), float: of(sigmoid), bound: bound{ulps: 3, ofSigmoid: true}},
	{name: "Relu", tensors: unary("X", "Y"), types: integers,
		float: func(v floats) float64 { return max(v.a, 0) },
		exact: func(v operands) uint64 { return greatest(v.a, number{dtype: v.a.dtype}).bits }},
	{name: "LeakyRelu", tensors: unary("X", "Y"), attrs: []op.Attr{floatAttr("alpha", 0.01)},
		float: func(v floats) float64 { return ifNegative(v.a, v.alpha*v.a) }},
	{name: "PRelu", tensors: binary("X", "slope", "Y"),
		float: func(v floats) float64 { return ifNegative(v.a, v.b*v.a) }},
	{name: "Elu", tensors: unary("X", "Y"), attrs: []op.Attr{floatAttr("alpha", 1)},
		float: func(v floats) float64 { return ifNegative(v.a, v.alpha*math.Expm1(v.a)) }, bound: bound{absolute: 8 * u}},
	{name: "Selu", tensors: unary("X", "Y"), attrs: []op.Attr{floatAttr("alpha", 1.6732632), floatAttr("gamma", 1.050701)},
		float: func(v floats) float64 { return v.beta * ifNegative(v.a, v.alpha*math.Expm1(v.a)) }, bound: bound{absolute: 8 * u, ulps: 1}},
	{name: "HardSigmoid", tensors: unary("X", "Y"), attrs: []op.Attr{floatAttr("alpha", 0.2), floatAttr("beta", 0.5)},
		float: func(v floats) float64 { return saturate(v.alpha*v.a + v.beta) }, bound: bound{absolute: 8 * u}},
	{name: "HardSwish", tensors: unary("X", "Y"),
		float: func(v floats) float64 { return v.a * saturate(v.a/6+0.5) }, bound: bound{perInput: 5 * u}},
	{name: "Softplus", tensors: unary("X", "Y"), float: of(softplus), bound: bound{absolute: 2 * logError, ulps: 6}},
	{name: "Softsign", tensors: unary("input", "output"),
		float: func(v floats) float64 { return v.a / (1 + math.Abs(v.a)) }, bound: bound{ulps: 3.5}},
	{name: "Mish", tensors: unary("X", "Y"),
		float: func(v floats) float64 { return v.a * math.Tanh(softplus(v.a)) }, bound: bound{perInput: tanhError + 4*logError}},
	{name: "Gelu", tensors: unary("X", "Y"), attrs: []op.Attr{{Name: "approximate", Type: op.String, Default: formula.Str("none")}},
		float: func(v floats) float64 { return gelu(v.a, v.approximate) }, bound: bound{perInput: geluError}},
	{name: "BiasGelu", domain: op.MicrosoftDomain, tensors: binary("A", "B", "C"),
		float: func(v floats) float64 { return gelu(v.a+v.b, false) }, bound: bound{perInput: geluError + 3*u}},
	{name: "FastGelu", domain: op.MicrosoftDomain, tensors: binary("X", "bias", "Y"),
		float: func(v floats) float64 { return gelu(v.a+v.b, true) }, bound: bound{perInput: geluError + 3*u}},
	{name: "QuickGelu", domain: op.MicrosoftDomain, tensors: unary("X", "Y"), attrs: []op.Attr{floatAttr("alpha", 1.702)},
		float: func(v floats) float64 { return v.a * sigmoid(v.alpha*v.a) }, bound: bound{perInput: 10 * u}},
}

var logic = []row{
	{name: "Equal", tensors: binary("A", "B", "C"), types: everyType, result: tensor.Bool, exact: holdsIf(equal)},
	{name: "Less", tensors: binary("A", "B", "C"), types: numbers, result: tensor.Bool, exact: holdsIf(less)},
	{name: "LessOrEqual", tensors: binary("A", "B", "C"), types: numbers, result: tensor.Bool, exact: holdsIf(less, equal)},
	{name: "Greater", tensors: binary("A", "B", "C"), types: numbers, result: tensor.Bool, exact: holdsIf(greater)},
	{name: "GreaterOrEqual", tensors: binary("A", "B", "C"), types: numbers, result: tensor.Bool, exact: holdsIf(greater, equal)},
	{name: "And", tensors: binary("A", "B", "C"), types: flags, exact: func(v operands) uint64 { return flag(v.a.isSet() && v.b.isSet()) }},
	{name: "Or", tensors: binary("A", "B", "C"), types: flags, exact: func(v operands) uint64 { return flag(v.a.isSet() || v.b.isSet()) }},
	{name: "Xor", tensors: binary("A", "B", "C"), types: flags, exact: func(v operands) uint64 { return flag(v.a.isSet() != v.b.isSet()) }},
	{name: "Not", tensors: unary("X", "Y"), types: flags, exact: func(v operands) uint64 { return flag(!v.a.isSet()) }},
	{name: "IsNaN", tensors: unary("X", "Y"), types: floatsOnly, result: tensor.Bool,
		exact: func(v operands) uint64 { return flag(math.IsNaN(v.a.float())) }},
	{name: "IsInf", tensors: unary("X", "Y"), types: floatsOnly, result: tensor.Bool,
		attrs: []op.Attr{flagAttr("detect_negative", 1), flagAttr("detect_positive", 1)},
		exact: func(v operands) uint64 {
			return flag(v.alpha != 0 && math.IsInf(v.a.float(), -1) || v.beta != 0 && math.IsInf(v.a.float(), 1))
		}},
}

var choices = []row{
	{name: "Max", tensors: binary("data_0", "data_1", "max"), types: numbers, exact: func(v operands) uint64 { return greatest(v.a, v.b).bits }},
	{name: "Min", tensors: binary("data_0", "data_1", "min"), types: numbers, exact: func(v operands) uint64 { return least(v.a, v.b).bits }},
	{name: "Clip", tensors: clipTensors, types: numbers, exact: clip},
	{name: "Where", tensors: whereTensors, types: everyType, exact: where},
	{name: "Cast", tensors: unary("input", "output"), types: everyType, attrs: castAttrs,
		float: func(v floats) float64 { return v.a },
		exact: convert},
}

var castAttrs = []op.Attr{
	{Name: "to"},
	// These two bear only on 8-bit floats.
	{Name: "saturate", Optional: true, Only: []formula.Value{formula.Num(0), formula.Num(1)}},
	{Name: "round_mode", Type: op.String, Optional: true, Only: []formula.Value{formula.Str("up"), formula.Str("down"), formula.Str("nearest")}},
}
