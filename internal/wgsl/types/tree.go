package types

import "example.com/wgslbench/internal/wgsl/scalar"

// Entry is an entry point, with all that it uses.
type Entry struct {
	*Function
	WorkgroupSize [3]int
	// SubgroupSize is the one that an attribute demands, or 0.
	SubgroupSize int
	// Globals are the module's variables that it uses.
	Globals []*Variable
	// StorageLoads are the references into storage buffers that it reads, other than atomically.
	StorageLoads []*Expr
}

// Function is a function of the shader's own.
type Function struct {
	Name       string
	Line       int
	Parameters []*Variable
	Result     *Type // may be nil
	Body       Block
}

// Variable is a var, whose Type is a Reference, or else a let or a parameter.
type Variable struct {
	Name string
	Line int
	Type *Type
	// Value is what it starts as. It is nil for zeros, and for what comes from outside.
	Value          *Expr
	Group, Binding int
	// Builtin names the built-in value that an entry point's parameter gets.
	Builtin string
}

// Form is the sort of an expression.
type Form uint8

// The forms, with the fields of an Expr that each uses.
const (
	Constant    Form = iota // Value
	Use                     // Variable
	Load                    // of the reference Args[0]
	Member                  // number Picks[0] of Args[0], a struct or a reference to one
	Swizzle                 // Picks of the vector Args[0]
	Element                 // Args[0][Args[1]], of a value or a reference
	Call                    // Function(Args)
	Computation             // on Args, which Expand spells out
	LogicalAnd              // Args[0] && Args[1]
	LogicalOr               // Args[0] || Args[1]
	Intrinsic               // Name(Args): a built-in function that works on memory or across threads
)

// Expr is a checked expression. Taking an address, or following one, only changes its Type.
type Expr struct {
	Form Form
	Type *Type // nil for a call that gives nothing
	Line int
	Args []*Expr

	// Value has the bits of each scalar, in order.
	Value    []uint64
	Variable *Variable
	Function *Function
	Picks    []int
	Name     string

	expand expander
}

// Number makes a constant scalar.
func Number(k scalar.Kind, value float64) *Expr {
	return &Expr{Type: scalarOf(k), Value: []uint64{k.FromFloat(value)}}
}

// List makes a constant array of at least one scalar.
func List(k scalar.Kind, values []float64) *Expr {
	e := &Expr{Type: arrayOf(scalarOf(k), len(values))}
	for _, value := range values {
		e.Value = append(e.Value, k.FromFloat(value))
	}
	return e
}

// Float is the value of a constant scalar of any kind.
func (e *Expr) Float() float64 { return e.Type.Kind.Float(e.Value[0]) }

// IsInteger reports whether the expression is a single integer.
func (e *Expr) IsInteger() bool { return e.Type.Class == Scalar && e.Type.Kind.IsInteger() }

// Stmt is a checked statement: one of those below, a *Variable to declare, or an *Expr to evaluate.
type Stmt any

// The statements.
type (
	Block  []Stmt
	Assign struct{ Target, Value *Expr }
	If     struct {
		Condition  *Expr
		Then, Else Block
	}
	Switch struct {
		Selector *Expr
		Cases    []Case
	}
	Case struct {
		Values    []uint64
		IsDefault bool
		Body      Block
	}
	// Loop runs while its Condition, if it has one, holds. Continuing sees the names of Body.
	Loop struct {
		Line             int
		Condition        *Expr
		Body, Continuing Block
	}
	Break    struct{}
	Continue struct{}
	Return   struct{ Value *Expr } // which may be nil
)
