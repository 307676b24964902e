package wgsl

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// fromFormula gives the value that the harness's `const` for v has, or nil if it declares none.
func fromFormula(v formula.Value) *types.Expr {
	numbers, err := lists.TryMap(v.AsList(), formula.Value.Float)
	kind := scalar.AbstractInt
	if slices.ContainsFunc(numbers, func(n float64) bool { return n != math.Trunc(n) }) {
		kind = scalar.AbstractFloat
	}
	switch {
	case err != nil || len(numbers) == 0:
		return nil
	case v.Kind == formula.Boolean:
		return types.Number(scalar.Bool, v.Num)
	case v.Kind == formula.Number:
		return types.Number(kind, v.Num)
	}
	return types.List(kind, numbers)
}

// holds works out a condition, which may be a number. It gives false for known if that is not a constant scalar.
func holds(condition cursor, s *types.Scope) (truth, known bool) {
	e, err := syntax.ParseExpr(condition)
	if err != nil {
		return false, false
	}
	value, err := s.Constant(e)
	if err != nil || value.Type.Class != types.Scalar {
		return false, false
	}
	return value.Float() != 0, true
}

// initial works out the value that a declaration gives its name. It gives nil if that is not a constant.
func initial(declaration cursor, s *types.Scope) *types.Expr {
	stmt, _ := syntax.ParseSimple(declaration)
	v, isVariable := stmt.(*syntax.Variable)
	if !isVariable {
		return nil
	}
	value, _ := s.Initial(v)
	return value
}

// advance gives a counter's value after an update such as i++, i /= 2 or i = i + 4, or nil if that is not a constant.
func advance(counter string, kind scalar.Kind, update cursor, s *types.Scope) *types.Expr {
	stmt, _ := syntax.ParseSimple(update)
	assign, isAssign := stmt.(*syntax.Assign)
	if !isAssign || syntax.Spell(assign.Target) != counter {
		return nil
	}
	next := assign.Value
	if assign.Op != "" {
		next = &syntax.Binary{Op: assign.Op, X: assign.Target, Y: next}
	}
	value, _ := s.Constant(&syntax.Call{Callee: &syntax.Ident{Name: kind.String()}, Args: []syntax.Expr{next}})
	return value
}
