package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"example.com/wgslbench/internal/text/spell"
)

// Eval computes the expression's value. A number that it returns is finite.
func (e *Expr) Eval(scope Scope) (Value, error) { return scope.eval(e.root) }

// Int evaluates to a whole number.
func (e *Expr) Int(scope Scope) (int, error) {
	v, err := e.Eval(scope)
	if err != nil {
		return 0, err
	}
	return v.Int()
}

// Float evaluates to a number.
func (e *Expr) Float(scope Scope) (float64, error) {
	v, err := e.Eval(scope)
	if err != nil {
		return 0, err
	}
	return v.Float()
}

// Holds evaluates a condition. An absent one holds.
func (e *Expr) Holds(scope Scope) (bool, error) {
	if e == nil {
		return true, nil
	}
	v, err := e.Eval(scope)
	return v.Truth(), err
}

func (s Scope) eval(node ast.Node) (Value, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return Num(n.Value), nil
	case *ast.FloatNode:
		return Num(n.Value), nil
	case *ast.BoolNode:
		return Bool(n.Value), nil
	case *ast.StringNode:
		return Str(n.Value), nil
	case *ast.IdentifierNode:
		return s.lookup(n.Value)
	case *ast.ArrayNode:
		items, err := s.evalAll(n.Nodes...)
		return Value{Kind: List, Items: items}, err
	case *ast.MemberNode:
		return s.member(n)
	case *ast.UnaryNode:
		return s.unary(n)
	case *ast.BinaryNode:
		return s.binary(n)
	case *ast.ConditionalNode:
		condition, err := s.eval(n.Cond)
		if err != nil {
			return Value{}, err
		}
		if condition.Truth() {
			return s.eval(n.Exp1)
		}
		return s.eval(n.Exp2)
	case *ast.BuiltinNode:
		return s.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return s.call(n.Callee.String(), n.Arguments)
	}
	return Value{}, fmt.Errorf("%q is not part of the expression language", node.String())
}

func (s Scope) evalAll(nodes ...ast.Node) ([]Value, error) {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		var err error
		if values[i], err = s.eval(node); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (s Scope) lookup(name string) (Value, error) {
	v, ok := s[name]
	if !ok {
		return v, fmt.Errorf("unknown name %q%s", name, spell.Hint(name, s.Names()))
	}
	return v, nil
}

func (s Scope) member(n *ast.MemberNode) (Value, error) {
	v, err := s.evalAll(n.Node, n.Property)
	if err != nil {
		return Value{}, err
	}
	if v[0].Kind == Record && v[1].Kind == Text {
		field, err := v[0].Fields.lookup(v[1].Str)
		if err != nil {
			err = fmt.Errorf("in %s: %w", n.Node, err)
		}
		return field, err
	}
	return dim(v)
}

func (s Scope) unary(n *ast.UnaryNode) (Value, error) {
	v, err := s.eval(n.Node)
	if err != nil {
		return v, err
	}
	if n.Operator == "not" || n.Operator == "!" {
		return Bool(!v.Truth()), nil
	}
	return arithmetic(n.Operator, Num(0), v)
}

func (s Scope) binary(n *ast.BinaryNode) (Value, error) {
	left, err := s.eval(n.Left)
	if err != nil {
		return left, err
	}
	if and := n.Operator == "and" || n.Operator == "&&"; and || n.Operator == "or" || n.Operator == "||" {
		if left.Truth() != and {
			return left, nil
		}
		return s.eval(n.Right)
	}
	right, err := s.eval(n.Right)
	if err != nil {
		return right, err
	}
	switch n.Operator {
	case "==", "!=":
		return Bool(left.Equal(right) == (n.Operator == "==")), nil
	case "in":
		if right.Kind != List && right.Kind != Record {
			return Value{}, fmt.Errorf(`"in" needs a list or a scope, not %s`, right.Kind)
		}
		_, named := right.Fields[left.Str]
		return Bool(named || slices.ContainsFunc(right.Items, left.Equal)), nil
	}
	return arithmetic(n.Operator, left, right)
}

var errDivision = errors.New("division by zero")

func arithmetic(operator string, left, right Value) (Value, error) {
	a, errA := left.Float()
	b, errB := right.Float()
	if err := cmp.Or(errA, errB); err != nil {
		return Value{}, err
	}
	if b == 0 && (operator == "/" || operator == "%") {
		return Value{}, errDivision
	}
	switch operator {
	case "+":
		return finite(a + b)
	case "-":
		return finite(a - b)
	case "*":
		return finite(a * b)
	case "/":
		return finite(a / b)
	case "%":
		return finite(a - b*math.Floor(a/b)) // takes the divisor's sign, as in Python
	case "**":
		return finite(math.Pow(a, b))
	case "<":
		return Bool(a < b), nil
	case "<=":
		return Bool(a <= b), nil
	case ">":
		return Bool(a > b), nil
	case ">=":
		return Bool(a >= b), nil
	}
	return Value{}, fmt.Errorf("there is no %q operator", operator)
}

func finite(f float64) (Value, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Value{}, errors.New("the result is not a finite number")
	}
	return Num(f + 0), nil // adding zero turns -0 into 0
}
