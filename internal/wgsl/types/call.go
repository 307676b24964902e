package types

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
)

func (s *Scope) call(e *syntax.Call) *Expr {
	line, callee := e.Line(), e.Callee
	o, t := s.lookup(callee), s.findType(callee)
	if o != nil && o.function != nil && !s.ForPipeline {
		syntax.Fail(line, "a call of %s is not a constant", callee.Name)
	}
	args := s.values(e.Args)
	switch {
	case t != nil:
		return s.construct(line, t, args)
	case o != nil && o.function != nil && callee.Template == nil:
		return s.callFunction(line, o.function, args)
	case o != nil:
		syntax.Fail(line, "'%s' cannot be called", syntax.Spell(callee))
	case callee.Name == "bitcast" && len(callee.Template) == 1 && len(args) == 1:
		return s.bitcast(line, s.typeOf(callee.Template[0]), args[0])
	case strings.HasPrefix(callee.Name, "subgroupMatrix"):
		return s.matrixIntrinsic(callee, args)
	case callee.Template != nil:
		syntax.Fail(line, "there is no type or function '%s'", syntax.Spell(callee))
	case generic[callee.Name] != nil || callee.Name == "array":
		return s.construct(line, inferred(line, callee.Name, args), args)
	case len(args) > 0 && args[0].Type.Class == Pointer:
		return s.memoryIntrinsic(line, callee.Name, args)
	}
	return s.apply(line, callee.Name, args...)
}

func (s *Scope) callFunction(line int, fn *Function, args []*Expr) *Expr {
	if len(args) != len(fn.Parameters) {
		syntax.Fail(line, "%s takes %d arguments, not %d", fn.Name, len(fn.Parameters), len(args))
	}
	for i, p := range fn.Parameters {
		args[i] = s.convert(args[i], p.Type)
	}
	return &Expr{Form: Call, Type: fn.Result, Line: line, Args: args, Function: fn}
}

func noOverload(line int, name string, args []*Expr) {
	given := lists.Map(args, func(arg *Expr) string { return arg.Type.Name })
	syntax.Fail(line, "'%s' does not take (%s)", name, strings.Join(given, ", "))
}

// inferred is the type that a constructor without a template list makes.
func inferred(line int, name string, args []*Expr) *Type {
	shape := generic[name]
	switch {
	case len(args) == 0 && (shape == nil || shape.Class == Matrix), len(args) > 0 && !args[0].Type.Constructible:
		noOverload(line, name, args)
	case len(args) == 0:
		return shape
	case shape == nil:
		return shallow(line, arrayOf(args[0].Type.withKind(commonKind(args)), len(args)))
	case shape.Class == Matrix && !commonKind(args).IsFloat():
		return shape
	}
	return shape.withKind(commonKind(args))
}

func concatenate(x expansion) []Operand { return slices.Concat(x.args...) }
func repeat(x expansion) []Operand      { return slices.Repeat(x.args[0], x.e.Type.Scalars) }

func (s *Scope) construct(line int, t *Type, args []*Expr) *Expr {
	s.constructible(line, t)
	switch {
	case len(args) == 0 && t.Class == SubgroupMatrix:
		return s.construct(line, t, []*Expr{Number(t.Kind, 0)})
	case len(args) == 0:
		return s.zero(line, t)
	case len(args) > 1:
	case t.Class == SubgroupMatrix:
		return &Expr{Form: Intrinsic, Name: FillMatrix, Type: t, Line: line, Args: []*Expr{s.convert(args[0], t.Elem)}}
	case t.Class <= Matrix && args[0].Type.withKind(t.Kind).Is(t):
		return s.cast(args[0], t)
	case t.Class == Vector:
		return s.compute(line, t, repeat, s.convert(args[0], t.Elem))
	}
	scalars := 0
	for i, arg := range args {
		part := partFor(t, i, args)
		if part == nil {
			noOverload(line, t.Name, args)
		}
		args[i] = s.convert(arg, part)
		scalars += part.Scalars
	}
	if scalars != t.Scalars {
		noOverload(line, t.Name, args)
	}
	return s.compute(line, t, concatenate, args...)
}

// partFor is the type that a constructor wants of an argument, or nil if it cannot have that one.
func partFor(t *Type, i int, args []*Expr) *Type {
	switch {
	case t.Class == Struct && i < len(t.Fields):
		return t.Fields[i].Type
	case t.Class == Matrix && args[0].Type.Class == Scalar:
		return t.Elem.Elem
	case t.Class == Matrix || t.Class == Array:
		return t.Elem
	case t.Class == Vector && args[i].Type.Class <= Vector:
		return args[i].Type.withKind(t.Kind)
	}
	return nil
}

func (s *Scope) bitcast(line int, to *Type, arg *Expr) *Expr {
	if arg.Type.Kind == scalar.AbstractInt && !slices.ContainsFunc(arg.Value, func(bits uint64) bool { return int64(bits) < 0 }) {
		arg = s.cast(arg, arg.Type.withKind(scalar.U32))
	}
	arg = s.concrete(arg)
	from := arg.Type
	if max(from.Class, to.Class) > Vector || min(from.Kind, to.Kind) == scalar.Bool || from.Size != to.Size {
		noOverload(line, "bitcast<"+to.Name+">", []*Expr{arg})
	}
	return s.compute(line, to, func(x expansion) (results []Operand) {
		switch parts := x.args[0]; {
		case from.Scalars > to.Scalars:
			for pair := range slices.Chunk(parts, 2) {
				results = append(results, x.join(pair))
			}
		case from.Scalars < to.Scalars:
			for _, word := range parts {
				results = append(results, x.split(word, scalar.U32, 2)...)
			}
		default:
			return parts
		}
		return results
	}, arg)
}

// matrixProduct multiplies matrices, or one and a vector, which is a row on the left and a column on the right.
func (s *Scope) matrixProduct(line int, a, b *Expr) *Expr {
	args := []*Expr{a, b}
	if max(a.Type.Class, b.Type.Class) > Matrix {
		noOverload(line, "*", args)
	}
	k, inner := commonKind(args), a.Type.Len
	rows, columns := a.Type.Scalars/inner, b.Type.Scalars/inner
	if b.Type.Class == Vector && b.Type.Len != inner || b.Type.Class == Matrix && b.Type.Elem.Len != inner {
		noOverload(line, "*", args)
	}
	result := vectorOf(k, max(rows, columns))
	if min(rows, columns) > 1 {
		result = matrixOf(k, columns, rows)
	}
	return s.compute(line, result, func(x expansion) (results []Operand) {
		byRows := transposed(x.args[0], rows)
		for column := range slices.Chunk(x.args[1], inner) {
			for row := range slices.Chunk(byRows, inner) {
				results = append(results, x.dot(row, column))
			}
		}
		return results
	}, s.convert(a, a.Type.withKind(k)), s.convert(b, b.Type.withKind(k)))
}

// transposed lists a matrix's scalars row by row.
func transposed(byColumns []Operand, rows int) (byRows []Operand) {
	for row := range rows {
		for i := row; i < len(byColumns); i += rows {
			byRows = append(byRows, byColumns[i])
		}
	}
	return byRows
}
