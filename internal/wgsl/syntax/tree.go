// Package syntax parses WGSL into a tree. It knows no meaning of any name.
package syntax

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Error is a mistake in a shader, or something in it that is not supported.
type Error struct {
	Line    int // 0 if it is about the whole
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Fail abandons the work that the nearest deferred Catch covers.
func Fail(line int, format string, args ...any) {
	panic(&Error{line, fmt.Sprintf(format, args...)})
}

// Catch, when deferred, turns a Fail into an error. It spares the stages that recurse over a tree a check after every call.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// Node is any part of a tree.
type Node interface{ Line() int }

// At is the line on which a node begins, or that of its operator.
type At int

// Line counts from 1.
func (at At) Line() int { return int(at) }

// File is a whole shader.
type File struct {
	Enables []string
	// Declarations are *Variable, *Alias, *Struct and *Function, in the file's order.
	Declarations []Declaration
	Asserts      []*Assert
	// Errors has at most one for each declaration. A function with one in its body is kept, with no Body.
	Errors []error
}

// Declaration gives a name a meaning.
type Declaration interface {
	Node
	Head() *Header
}

// Header is what all declarations have.
type Header struct {
	At
	Name       string
	Attributes Attributes
}

// Head gives the header of the declaration that embeds it.
func (h *Header) Head() *Header { return h }

// Attributes has each attribute's arguments, by its name.
type Attributes map[string][]Expr

// Has reports whether an attribute is there, with or without arguments.
func (a Attributes) Has(name string) bool {
	_, has := a[name]
	return has
}

// The declarations.
type (
	// Variable is a var, let, const or override; or, with no Keyword, a parameter or a struct's member.
	Variable struct {
		Header
		Keyword string
		Space   []string // as in var<storage, read>
		Type    *Ident   // may be nil
		Value   Expr     // may be nil
	}
	Alias struct {
		Header
		Type *Ident
	}
	Struct struct {
		Header
		Members []*Variable
	}
	Function struct {
		Header
		Parameters []*Variable
		Result     *Ident // may be nil
		Body       *Block
		// Uses has the names in the body that it does not declare itself.
		Uses map[string]bool
	}
)

// Expr is an expression, or a type.
type Expr = Node

// The expressions.
type (
	// Literal is a number, true or false.
	Literal struct {
		At
		Text string
	}
	Ident struct {
		At
		Name     string
		Template []Expr
	}
	Unary struct {
		At
		Op string
		X  Expr
	}
	Binary struct {
		At
		Op   string
		X, Y Expr
	}
	Call struct {
		At
		Callee *Ident
		Args   []Expr
	}
	Index struct {
		At
		X, Index Expr
	}
	// Member is a struct's member, or a swizzle.
	Member struct {
		At
		X    Expr
		Name string
	}
)

// Stmt is a statement: one of those below, a *Variable or a *Call.
type Stmt = Node

// The statements.
type (
	Block struct {
		At
		List []Stmt
	}
	// Assign has no Target for `_ = x`. Op is "" or the operator before the "=", and x++ is x += 1.
	Assign struct {
		At
		Target Expr
		Op     string
		Value  Expr
	}
	If struct {
		At
		Condition Expr
		Then      *Block
		Else      Stmt // may be nil
	}
	Switch struct {
		At
		Selector Expr
		Cases    []*Case
	}
	Case struct {
		Values    []Expr
		IsDefault bool
		Body      *Block
	}
	// Loop is a for, a while or a loop. Any part but the Body may be nil.
	Loop struct {
		At
		Init       Stmt
		Condition  Expr
		Update     Stmt
		Body       *Block
		Continuing *Block
	}
	// Jump is a break, a continue or a discard. Only `break if` has a Condition.
	Jump struct {
		At
		Keyword   string
		Condition Expr
	}
	Return struct {
		At
		Value Expr // may be nil
	}
	Assert struct {
		At
		Condition Expr
	}
)

// Spell writes an expression without spaces.
func Spell(e Expr) string {
	list := func(open string, items []Expr, end string) string {
		parts := lists.Map(items, Spell)
		return open + strings.Join(parts, ",") + end
	}
	switch e := e.(type) {
	case *Literal:
		return e.Text
	case *Ident:
		if e.Template == nil {
			return e.Name
		}
		return e.Name + list("<", e.Template, ">")
	case *Unary:
		return e.Op + Spell(e.X)
	case *Binary:
		return "(" + Spell(e.X) + e.Op + Spell(e.Y) + ")"
	case *Call:
		return Spell(e.Callee) + list("(", e.Args, ")")
	case *Index:
		return Spell(e.X) + "[" + Spell(e.Index) + "]"
	case *Member:
		return Spell(e.X) + "." + e.Name
	}
	return ""
}

// Enabled reports whether the file turns an extension on.
func (f *File) Enabled(extension string) bool { return slices.Contains(f.Enables, extension) }
