package formula

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Definition gives a name the value of its first rule that holds.
type Definition struct {
	Name  string
	Rules []Rule
	// Whole demands a whole number.
	Whole bool
}

// Rule is a value with its condition, which may be nil.
type Rule struct{ When, Value *Expr }

// DefinitionError is the reason why a name has no value.
type DefinitionError struct {
	Name string
	// Expr is the condition or the value at fault.
	Expr *Expr
	Err  error
}

func (e *DefinitionError) Error() string { return e.Err.Error() }

type pendingDefinition struct {
	Definition
	started bool
	failure *DefinitionError
}

// Define adds the definitions to the scope. They can read each other, so their order means nothing.
// A name that the scope has already keeps its old value for whatever its own definition needs.
//
// It defines all that it can, and returns the first failure. Reading a name that failed gives that failure again.
func (env *Env) Define(definitions []Definition) *DefinitionError {
	env.pending = map[string]*pendingDefinition{}
	var replacing, others []string
	for _, d := range definitions {
		env.pending[d.Name] = &pendingDefinition{Definition: d}
		if _, known := env.Scope[d.Name]; known {
			replacing = append(replacing, d.Name)
		} else {
			others = append(others, d.Name)
		}
	}
	slices.Sort(replacing)
	var first *DefinitionError
	for _, name := range slices.Concat(replacing, others) {
		_, err := env.lookup(name)
		failure, _ := errors.AsType[*DefinitionError](err)
		first = cmp.Or(first, failure)
	}
	return first
}

// lookup reads a name, and works out its definition on first use.
func (env *Env) lookup(name string) (Value, error) {
	d, isPending := env.pending[name]
	switch {
	case !isPending:
	case d.failure != nil:
		return Value{}, d.failure
	case !d.started:
		return env.resolve(d)
	case env.Scope[name].Kind == Missing:
		return Value{}, fmt.Errorf("%s has no value yet: some values need each other in a circle", name)
	}
	if value, known := env.Scope[name]; known {
		return value, nil
	}
	names := slices.AppendSeq(env.Scope.Names(), maps.Keys(env.pending))
	if err := env.spend(callSteps * len(names)); err != nil { // the hint compares it with each
		return Value{}, err
	}
	slices.Sort(names)
	return Value{}, unknownName(name, names)
}

func (env *Env) resolve(d *pendingDefinition) (Value, error) {
	d.started = true
	value, source, err := env.firstRule(d.Rules)
	if err == nil && d.Whole {
		var n int
		n, err = value.Int()
		value = Num(n)
	}
	if err == nil {
		err = env.spend(value.size(maxSteps)) // whoever reads the scope may copy it
	}
	if err != nil {
		cause, _ := errors.AsType[*DefinitionError](err) // blame the value that it read, if that failed
		d.failure = cmp.Or(cause, &DefinitionError{d.Name, source, err})
		return Value{}, d.failure
	}
	env.Scope[d.Name] = value
	delete(env.pending, d.Name)
	return value, nil
}

// firstRule also gives the last expression that it evaluated.
func (env *Env) firstRule(rules []Rule) (Value, *Expr, error) {
	var last *Expr
	for _, rule := range rules {
		last = rule.When
		holds, err := env.Holds(rule.When)
		if err != nil {
			return Value{}, last, err
		}
		if holds {
			value, err := env.Eval(rule.Value)
			return value, rule.Value, err
		}
	}
	return Value{}, last, errors.New("no condition holds")
}
