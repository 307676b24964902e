// Package op holds the operators' contracts. A contract validates a case,
// applies defaults, derives the sizes that kernels read, counts the least work,
// and computes any one output element in float64 with its error bound.
package op

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is a contract.
type Operator struct {
	Name    string
	Domain  string
	Inputs  []Param
	Outputs []Param
	Attrs   []Attr
	// Words that suggest this operator when they occur in a case's name.
	Words []string

	// bind does what is particular to the operator, once the case is known to
	// have the required tensors and attributes.
	bind func(*binder)
}

// Param is an input or an output.
type Param struct {
	Name     string
	ONNX     string // its name in the ONNX schema, which a case may use instead
	Optional bool
}

// Attr is an attribute. One with no default is required, unless it is optional.
type Attr struct {
	Name     string
	Default  formula.Value
	Optional bool
}

// Builtins lists the operators that have a contract in Go.
func Builtins() []*Operator { return []*Operator{causalConv, eyeLike, gather, mrope, matMul} }

// Builtin finds a built-in operator by its exact name, or returns nil.
func Builtin(name string) *Operator {
	all := Builtins()
	if i := slices.IndexFunc(all, func(o *Operator) bool { return o.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// BareName drops the domain from a name such as "com.microsoft.MatMulBnb4".
func BareName(name string) string {
	return strings.TrimSpace(name[strings.LastIndexAny(name, ".:")+1:])
}

// Call is a case that its operator has accepted.
type Call struct {
	// Case has every default filled in: attributes, outputs, and the contents of inputs.
	Case *casefile.Case
	// Sizes are the named values that manifests and shaders read.
	Sizes formula.Scope
	// Bytes and Flops are the least that any kernel must move and compute.
	Bytes, Flops float64
	// MatrixUnits says that the operations may run at the matrix units' rate.
	MatrixUnits bool

	// Reference is nil for an operator that a manifest defines.
	Reference Reference
	// Terms is the cost of one reference element, in products.
	Terms int
	// Tolerance stands in for the error bound where there is no Reference.
	Tolerance casefile.Tolerance
	// Valid has the random contents of inputs that cannot take just any value.
	Valid map[string]gen.Spec
	// Unread lists inputs whose values do not matter.
	Unread []string
}

// Inputs gives the reader of an input's values, or nil if the case leaves that input out.
type Inputs func(name string) *gen.Reader

// Reference returns the function that computes element i of the named output.
type Reference func(in Inputs, output string) func(i int) Element

// Element is the true value of an output element, and how far a right kernel may be from it.
type Element struct {
	Value float64
	// Slack bounds the error before the result is rounded to the output's type.
	Slack float64
	// Exact marks a copy or a constant, which has no rounding either.
	Exact bool
}

// Scope is what a case's expressions can read: args, attrs, shapes, ranks and dtypes.
func Scope(c *casefile.Case) formula.Scope {
	shapes, ranks, dtypes := formula.Scope{}, formula.Scope{}, formula.Scope{}
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		shapes[t.Name] = formula.Ints(t.Shape)
		ranks[t.Name] = formula.Num(len(t.Shape))
		dtypes[t.Name] = formula.Str(t.DType.String())
	}
	return formula.Scope{
		"args": formula.Nested(c.Args), "attrs": formula.Nested(c.Attrs),
		"shapes": formula.Nested(shapes), "ranks": formula.Nested(ranks), "dtypes": formula.Nested(dtypes),
	}
}

// Find returns the parameter that a case's tensor name stands for.
func Find(params []Param, name string) (Param, bool) {
	i := slices.IndexFunc(params, func(p Param) bool { return name == p.Name || name == p.ONNX && name != "" })
	if i < 0 {
		return Param{}, false
	}
	return params[i], true
}

// Names lists the parameters' names.
func Names(params []Param) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return names
}
