package formula

import (
	"fmt"

	"example.com/wgslbench/internal/tensor"
)

// Limits on one Env. A step is an operator, a name, a number, or an item of a list that is made or compared.
const (
	maxSteps    = 4_000_000
	maxDepth    = 2500
	maxListSize = 65536
)

// Env evaluates expressions in a scope, under one limit on the work of them all.
type Env struct {
	Scope Scope

	steps, depth int
	// pending has the definitions that have no value yet.
	pending map[string]*pendingDefinition
}

// Eval computes an expression's value. A number that it returns is finite.
func (env *Env) Eval(e *Expr) (Value, error) { return env.eval(e.root) }

// Int evaluates to a whole number.
func (env *Env) Int(e *Expr) (int, error) { return evalAs(env, e, Value.Int) }

// Float evaluates to a number.
func (env *Env) Float(e *Expr) (float64, error) { return evalAs(env, e, Value.Float) }

// Shape evaluates to a tensor's shape.
func (env *Env) Shape(e *Expr) (tensor.Shape, error) { return evalAs(env, e, Value.Shape) }

// DType evaluates to the name of a type.
func (env *Env) DType(e *Expr) (tensor.DType, error) { return evalAs(env, e, Value.DType) }

func evalAs[T any](env *Env, e *Expr, convert func(Value) (T, error)) (value T, err error) {
	v, err := env.Eval(e)
	if err != nil {
		return value, err
	}
	return convert(v)
}

// Holds evaluates a condition. An absent one holds.
func (env *Env) Holds(e *Expr) (bool, error) {
	if e == nil {
		return true, nil
	}
	v, err := env.Eval(e)
	return v.Truth(), err
}

func (env *Env) spend(steps int) error {
	env.steps += steps
	if env.steps > maxSteps {
		return fmt.Errorf("the expressions take more than the limit of %d steps", maxSteps)
	}
	return nil
}
