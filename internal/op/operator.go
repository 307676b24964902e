// Package op says what an operator's contract is; the operators lie in kernels/. A contract validates a case,
// applies defaults, derives the sizes that kernels read, counts the least work,
// and computes any one output element in float64 with its error bound.
package op

import (
	"slices"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is a contract. Its identity is its domain and its name.
type Operator struct {
	Name   string
	Domain string
	// AlsoIn lists other domains that have this same operator.
	AlsoIn []string
	// HasNamesake says that another domain has a different operator of this name.
	HasNamesake bool
	// Upgrade, if set, rewrites the case of a model's node from what it means in the model's opset to what it means today.
	Upgrade func(c *casefile.Case, opset int)

	Inputs  []Param
	Outputs []Param
	Attrs   []Attr
	// Words, in lower case, are weak evidence for this operator in the name of a case that gives none.
	Words []string

	// Contract does what is particular to the operator, once the case is known
	// to have the required tensors and attributes.
	Contract func(*Binder)
	// Draw makes a random valid case. It is nil if the operator has none.
	Draw func(*random.Drawer)
	// ONNX is set for a defined operator whose outputs ONNX Runtime can compute.
	ONNX *ONNXReference
}

// Param is an input or an output.
type Param struct {
	Name     string
	ONNX     string // its name in the ONNX schema, which a case may use instead
	Optional bool
	// Position is its place in an ONNX node, where that is not the one after the previous parameter's.
	Position int
	// Index marks integers that ONNX Runtime takes only as int64.
	Index bool
	// Weight marks an input that is constant in a model.
	Weight bool
	// OnCPU marks an input that ONNX Runtime reads on the CPU.
	OnCPU bool
	// InPlaceOf names the input whose buffer an output updates in a model, where their shapes are equal.
	InPlaceOf string
	// Numbered marks one of a list of tensors; see NumberedParams.
	Numbered bool
	// Unsupported marks an optional tensor of the ONNX schema that makes a case a skip.
	Unsupported bool
}

// Positions gives each parameter's place in an ONNX node.
func Positions(params []Param) []int {
	positions, next := make([]int, len(params)), 0
	for i, p := range params {
		positions[i] = max(next, p.Position)
		next = positions[i] + 1
	}
	return positions
}

// Attr is an attribute. One with no default is required, unless it is optional.
type Attr struct {
	Name     string
	Type     AttrType
	Default  formula.Value
	Optional bool
	// Only lists the values that leave an unsupported option off. Any other makes a case a skip.
	Only []formula.Value
	// Input is its place in an ONNX node, if it is a constant input there. A case may give it either way.
	Input int
}

// AttrType is the type of an attribute in ONNX.
type AttrType int

// An attribute is an integer unless it says otherwise.
const (
	Int AttrType = iota
	Float
	String
	Ints
	Floats
)

// Call is a case that its operator has accepted. Its JSON form travels to the engine.
type Call struct {
	// Case has every default filled in: attributes, outputs, and the contents of inputs.
	Case *casefile.Case
	// Sizes are the named values that manifests and shaders read.
	Sizes formula.Scope `json:"-"`
	// Bytes and Flops are the least that any kernel must move and compute.
	Bytes, Flops float64
	// MatrixUnits says that the operations may run at the matrix units' rate.
	MatrixUnits bool
	// ByteFactors says that they are products of bytes, which may run at the int8 rate.
	ByteFactors bool

	// Origin says who knows the operator's values: which are valid, and which are right.
	Origin Origin
	// Reference computes the outputs of an operator that is defined InGo.
	Reference Reference `json:"-"`
	// LacksOnlyKernel marks a skip whose Reference holds all the same, and can work out a model's constants.
	LacksOnlyKernel bool `json:"-"`
	// Terms is the cost of one reference element, in products.
	Terms int
	// Tolerance stands in for the error bound where there is no Reference.
	Tolerance casefile.Tolerance
	// Valid has the random contents of inputs that cannot take just any value.
	Valid map[string]gen.Spec
	// Unread lists inputs whose values do not matter.
	Unread []string

	// Graph is set for a call that is made of others.
	Graph *Graph `json:"-"`
	Hints
}

// Origin is where an operator is defined.
type Origin int

// The origins.
const (
	// InData is a manifest's definition, a fusion or a model. Only the ranges in Valid are known to be
	// valid, and the right outputs come from plain variants, an ONNX reference or expected data.
	InData Origin = iota
	// InGo is a built-in contract, with a float64 reference.
	InGo
)

// Inputs gives the reader of an input's values, or nil if the case leaves that input out.
type Inputs func(name string) *gen.Reader

// Reference returns the function that computes element i of the named output.
type Reference func(in Inputs, output string) func(i int) Element

// Scope is what a case's expressions can read: op, args, attrs, shapes, ranks and dtypes.
func Scope(c *casefile.Case) formula.Scope {
	shapes, ranks, dtypes := formula.Scope{}, formula.Scope{}, formula.Scope{}
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		shapes[t.Name] = formula.Ints(t.Shape)
		ranks[t.Name] = formula.Num(len(t.Shape))
		dtypes[t.Name] = formula.Str(t.DType.String())
	}
	return formula.Scope{
		"op": formula.Str(c.Op), "args": formula.Nested(c.Args), "attrs": formula.Nested(c.Attrs),
		"shapes": formula.Nested(shapes), "ranks": formula.Nested(ranks), "dtypes": formula.Nested(dtypes),
	}
}

// Find returns the parameter that a case's tensor name stands for.
func Find(params []Param, name string) (Param, bool) {
	return lists.Find(params, func(p Param) bool { return name == p.Name || name == p.ONNX && name != "" })
}

// Names lists the parameters' names.
func Names(params []Param) []string {
	return lists.Map(params, func(p Param) string { return p.Name })
}

// MostNumbered is how many tensors a list of inputs or outputs may have.
const MostNumbered = 64

// NumberedParams stands for a list of tensors, such as Concat's inputs: stem0, stem1 and so on.
func NumberedParams(stem string) []Param {
	params := make([]Param, MostNumbered)
	for i := range params {
		params[i] = Param{Name: NumberedName(stem, i), Optional: i > 0, Numbered: true}
	}
	return params
}

// NumberedName is the name of a list's tensor i.
func NumberedName(stem string, i int) string { return stem + strconv.Itoa(i) }
