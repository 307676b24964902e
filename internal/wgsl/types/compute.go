package types

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// Operand stands for one scalar. Only the Builder that made it knows what it means.
type Operand uint64

// Builder carries out operations on scalars, or notes them down.
type Builder interface {
	Constant(bits uint64) Operand
	// Apply takes the kind of the operands.
	Apply(op scalar.Op, k scalar.Kind, args ...Operand) Operand
}

// Expand spells a Computation out as operations on scalars. It takes the scalars of each argument, and gives those of the result.
// Constant expressions and the interpreter both go through it, so an operator's or a function's meaning is written once.
func (e *Expr) Expand(b Builder, args [][]Operand) []Operand {
	return e.expand(expansion{b, e.Args[0].Type.Kind, e, args})
}

type expander func(x expansion) []Operand

// expansion is a computation that is being spelt out.
type expansion struct {
	Builder
	kind scalar.Kind // of the first argument
	e    *Expr
	args [][]Operand
}

func (x expansion) op(op scalar.Op, args ...Operand) Operand { return x.Apply(op, x.kind, args...) }
func (x expansion) number(value float64) Operand             { return x.Constant(x.kind.FromFloat(value)) }
func (x expansion) word(value int) Operand                   { return x.Constant(uint64(value)) }

// as is the same expansion, with operations of another kind.
func (x expansion) as(k scalar.Kind) expansion {
	x.kind = k
	return x
}

// each applies f to the first components of all arguments, then to the second, and so on. A scalar stands for all components.
func (x expansion) each(f func(a []Operand) Operand) []Operand {
	n := 0
	for _, arg := range x.args {
		n = max(n, len(arg))
	}
	results, a := make([]Operand, n), make([]Operand, len(x.args))
	for i := range results {
		for j, arg := range x.args {
			a[j] = arg[i%len(arg)]
		}
		results[i] = f(a)
	}
	return results
}

// componentwise makes an expander from what it does to one component.
func componentwise(f func(x expansion, a []Operand) Operand) expander {
	return func(x expansion) []Operand { return x.each(func(a []Operand) Operand { return f(x, a) }) }
}

// direct is an expander that applies one operation to each component.
func direct(op scalar.Op) expander {
	return componentwise(func(x expansion, a []Operand) Operand { return x.op(op, a...) })
}

// compute makes a computation, and works it out if all its arguments are constants.
func (s *Scope) compute(line int, result *Type, expand expander, args ...*Expr) *Expr {
	e := &Expr{Form: Computation, Type: result, Line: line, Args: args, expand: expand}
	if !allConstant(args) {
		return e
	}
	operands := make([][]Operand, len(args))
	for i, arg := range args {
		operands[i] = make([]Operand, len(arg.Value))
		for j, bits := range arg.Value {
			operands[i][j] = Operand(bits)
		}
	}
	folded := s.zero(line, result)
	for i, operand := range e.Expand(evaluator{line}, operands) {
		folded.Value[i] = uint64(operand)
	}
	return folded
}

func allConstant(args []*Expr) bool {
	return !slices.ContainsFunc(args, func(arg *Expr) bool { return arg.Form != Constant })
}

func (s *Scope) zero(line int, t *Type) *Expr {
	s.constants += s.constructible(line, t).Scalars
	if s.constants > maxConstants {
		syntax.Fail(line, "the constant expressions make over %d scalars", maxConstants)
	}
	return &Expr{Type: t, Line: line, Value: make([]uint64, t.Scalars)}
}

// evaluator is the Builder of constant expressions. Its operands are their own bits.
type evaluator struct{ line int }

func (evaluator) Constant(bits uint64) Operand { return Operand(bits) }

func (ev evaluator) Apply(op scalar.Op, k scalar.Kind, args ...Operand) Operand {
	var a [3]Operand
	copy(a[:], args)
	if (op == scalar.Divide || op == scalar.Remainder) && k.IsInteger() && a[1] == 0 {
		syntax.Fail(ev.line, "a constant expression divides by zero")
	}
	bits := op.On(k)(uint64(a[0]), uint64(a[1]), uint64(a[2]))
	if result := op.Result(k).Float(bits); math.IsNaN(result) || math.IsInf(result, 0) {
		syntax.Fail(ev.line, "a constant expression gives %v as %s", result, op.Result(k))
	}
	return Operand(bits)
}

// convert gives a value the type that its place wants, as WGSL does by itself.
func (s *Scope) convert(e *Expr, wanted *Type) *Expr {
	if !e.Type.convertsTo(wanted) {
		syntax.Fail(e.Line, "expected %s, but this is %s", wanted, e.Type)
	}
	return s.cast(e, wanted)
}

// concrete converts an abstract value to the type that it has at run time.
func (s *Scope) concrete(e *Expr) *Expr { return s.cast(e, e.Type.withKind(e.Type.Kind.Concrete())) }

// cast converts a value to a type of the same shape.
func (s *Scope) cast(e *Expr, to *Type) *Expr {
	if e.Type.Kind == to.Kind {
		return e
	}
	if e.Type.Kind == scalar.AbstractInt && !s.Loose {
		for _, bits := range e.Value {
			if n := int64(bits); !to.Kind.Holds(float64(n)) {
				syntax.Fail(e.Line, "%d does not fit %s", n, to.Kind)
			}
		}
	}
	return s.compute(e.Line, to, direct(scalar.To(to.Kind)), e)
}

// commonKind is the kind that all the values could convert to, if any is.
func commonKind(args []*Expr) scalar.Kind {
	k := args[0].Type.Kind
	for _, arg := range args {
		if k.ConvertsTo(arg.Type.Kind) {
			k = arg.Type.Kind
		}
	}
	return k
}
