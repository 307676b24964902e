package types

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// overload is one signature of an operator or a built-in function. Its parameters and its result are types by name, or these letters,
// for one kind K and one number of components N:
//
//	T        N of K, a scalar or a vector    V  the same, a vector only    S, S3  one K, and three
//	B, I, U  N of bool, i32 or u32           n  an i32 or a u32            M, Q   a matrix of K, and a square one
type overload struct {
	kinds      []scalar.Kind // that K may be, the preferred first
	parameters []string
	result     string
	// expand is nil for an intrinsic.
	expand expander
}

// The kinds that overloads take.
var (
	floats   = []scalar.Kind{scalar.AbstractFloat, scalar.F32, scalar.F16}
	words    = []scalar.Kind{scalar.I32, scalar.U32}
	integers = []scalar.Kind{scalar.AbstractInt, scalar.I32, scalar.U32}
	signed   = []scalar.Kind{scalar.AbstractInt, scalar.I32, scalar.AbstractFloat, scalar.F32, scalar.F16}
	numbers  = slices.Concat(integers, floats)
	booleans = []scalar.Kind{scalar.Bool}
	scalars  = slices.Concat(booleans, numbers)
	float32s = []scalar.Kind{scalar.F32}
)

// catalogue has the overloads by name.
type catalogue map[string][]overload

// define takes signatures such as "T T -> B | V S -> V".
func (c catalogue) define(name string, kinds []scalar.Kind, signatures string, expand expander) {
	for signature := range strings.SplitSeq(signatures, "|") {
		parameters, result, _ := strings.Cut(signature, "->")
		c[name] = append(c[name], overload{kinds, strings.Fields(parameters), strings.TrimSpace(result), expand})
	}
}

// direct defines names that are each a scalar.Op on every component.
func (c catalogue) direct(names string, kinds []scalar.Kind, signatures string) {
	for name := range strings.FieldsSeq(names) {
		c.define(name, kinds, signatures, direct(scalar.Op(name)))
	}
}

// intrinsic defines names that only the interpreter can carry out.
func (c catalogue) intrinsic(names string, kinds []scalar.Kind, signatures string) {
	for name := range strings.FieldsSeq(names) {
		c.define(name, kinds, signatures, nil)
	}
}

// apply resolves an operator or a built-in function.
func (s *Scope) apply(line int, name string, args ...*Expr) *Expr {
	if builtins()[name] == nil && !strings.HasPrefix(name, "unary") {
		syntax.Fail(line, "there is no function '%s' that a compute shader on buffers can call in this way", name)
	}
	for _, o := range builtins()[name] {
		parameters, result := o.match(args)
		if parameters == nil {
			continue
		}
		for i, t := range parameters {
			args[i] = s.convert(args[i], t)
		}
		if o.expand != nil {
			s.checkRightSide(name, args)
			return s.compute(line, result, o.expand, args...)
		}
		if strings.HasPrefix(name, "subgroup") || strings.HasPrefix(name, "quad") {
			s.need(line, "subgroups")
		}
		return &Expr{Form: Intrinsic, Name: name, Type: result, Line: line, Args: args}
	}
	noOverload(line, name, args)
	return nil
}

// checkRightSide refuses a constant divisor or shift that is defined only for values made at run time.
func (s *Scope) checkRightSide(op string, args []*Expr) {
	right, k := args[len(args)-1], args[0].Type.Kind
	for _, bits := range right.Value {
		switch {
		case (op == "/" || op == "%") && k.IsInteger() && bits == 0:
			syntax.Fail(right.Line, "this divides by a constant zero")
		case (op == "<<" || op == ">>") && k != scalar.AbstractInt && bits >= 32:
			syntax.Fail(right.Line, "a constant shift must be less than 32, but this is %d", bits)
		}
	}
}

// match gives the types that the overload has for these arguments, or nil if they do not fit it.
func (o overload) match(args []*Expr) (parameters []*Type, result *Type) {
	if len(args) != len(o.parameters) {
		return nil, nil
	}
	// Only a constant expression stays abstract.
	mayBeAbstract := o.expand != nil && allConstant(args)
	shape := scalarOf(scalar.Bool)
	for i, letter := range o.parameters {
		if letter == "M" || letter == "T" || letter == "V" || letter == "Q" {
			shape = args[i].Type
		}
	}
	for _, k := range o.kinds {
		if k.IsAbstract() && !mayBeAbstract {
			continue
		}
		parameters = make([]*Type, 0, len(args))
		for i, letter := range o.parameters {
			t := resolve(letter, k, shape, args[i].Type)
			if t == nil || !args[i].Type.convertsTo(t) {
				break
			}
			parameters = append(parameters, t)
		}
		if len(parameters) == len(args) {
			return parameters, resolve(o.result, k, shape, nil)
		}
	}
	return nil, nil
}

// resolve gives the type that a word of a signature stands for, or nil if the shape does not allow it.
func resolve(word string, k scalar.Kind, shape, given *Type) *Type {
	switch {
	case word == "S":
		return scalarOf(k)
	case word == "n" && given.Kind == scalar.U32:
		return scalarOf(scalar.U32)
	case word == "n":
		return scalarOf(scalar.I32)
	case named[word] != nil:
		return named[word]
	case word == "S3":
		return vectorOf(k, 3)
	case word == "M" && shape.Class == Matrix, word == "Q" && shape.Class == Matrix && shape.Len == shape.Elem.Len:
		return shape.withKind(k)
	case word == "transposed":
		return matrixOf(k, shape.Elem.Len, shape.Len)
	case shape.Class > Vector:
		return nil
	case word == "T" || word == "V" && shape.Class == Vector:
		return shape.withKind(k)
	case word == "B":
		return shape.withKind(scalar.Bool)
	case word == "I":
		return shape.withKind(scalar.I32)
	case word == "U":
		return shape.withKind(scalar.U32)
	case word == "frexp":
		return pairOf(word, Field{Name: "fract", Type: shape.withKind(k)}, Field{Name: "exp", Type: shape.withKind(scalar.I32)})
	case word == "modf":
		return pairOf(word, Field{Name: "fract", Type: shape.withKind(k)}, Field{Name: "whole", Type: shape.withKind(k)})
	}
	return nil
}
