package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/spell"
)

func (env *Env) eval(node ast.Node) (Value, error) {
	if env.depth >= maxDepth {
		return Value{}, fmt.Errorf("expressions and the values that they read nest deeper than the limit of %d", maxDepth)
	}
	if err := env.spend(1); err != nil {
		return Value{}, err
	}
	env.depth++
	defer func() { env.depth-- }()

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
		return env.lookup(n.Value)
	case *ast.ArrayNode:
		return env.list(n)
	case *ast.MemberNode:
		return env.member(n)
	case *ast.UnaryNode:
		return env.unary(n)
	case *ast.BinaryNode:
		return env.binary(n)
	case *ast.ConditionalNode:
		condition, err := env.eval(n.Cond)
		if err != nil {
			return Value{}, err
		}
		if condition.Truth() {
			return env.eval(n.Exp1)
		}
		return env.eval(n.Exp2)
	case *ast.BuiltinNode:
		return env.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return env.call(n.Callee.String(), n.Arguments)
	}
	return Value{}, fmt.Errorf("%q is not part of the expression language", node.String())
}

func (env *Env) evalAll(nodes ...ast.Node) ([]Value, error) { return lists.TryMap(nodes, env.eval) }

func (env *Env) list(n *ast.ArrayNode) (Value, error) {
	items, err := env.evalAll(n.Nodes...)
	if err != nil {
		return Value{}, err
	}
	list := Value{Kind: List, Items: items}
	size := list.size(maxListSize)
	if size > maxListSize {
		return Value{}, fmt.Errorf("the list has more than the limit of %d items and characters", maxListSize)
	}
	return list, env.spend(size)
}

func unknownName(name string, known []string) error {
	return fmt.Errorf("unknown name %q%s", name, spell.Hint(name, known))
}

func (env *Env) member(n *ast.MemberNode) (Value, error) {
	v, err := env.evalAll(n.Node, n.Property)
	if err != nil {
		return Value{}, err
	}
	if v[0].Kind != Record || v[1].Kind != Text {
		return dim(v)
	}
	field, known := v[0].Fields[v[1].Str]
	if !known {
		return field, fmt.Errorf("in %s: %w", n.Node, unknownName(v[1].Str, v[0].Fields.Names()))
	}
	return field, nil
}

func (env *Env) unary(n *ast.UnaryNode) (Value, error) {
	v, err := env.eval(n.Node)
	if err != nil {
		return v, err
	}
	if n.Operator == "not" || n.Operator == "!" {
		return Bool(!v.Truth()), nil
	}
	return arithmetic(n.Operator, Num(0), v)
}

func (env *Env) binary(n *ast.BinaryNode) (Value, error) {
	left, err := env.eval(n.Left)
	if err != nil {
		return left, err
	}
	and := n.Operator == "and" || n.Operator == "&&"
	if and || n.Operator == "or" || n.Operator == "||" {
		if left.Truth() != and {
			return left, nil
		}
		return env.eval(n.Right)
	}
	right, err := env.eval(n.Right)
	if err != nil {
		return right, err
	}
	if err := env.spend(right.size(maxSteps)); err != nil { // a comparison may visit all of it
		return Value{}, err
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
