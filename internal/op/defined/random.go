package defined

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

// Random tells `test --random` how to draw cases of a defined operator.
type Random struct {
	Vars   []RandomVar
	Attrs  []Named
	Inputs []RandomInput
	// Values lists the kinds of values that the operator is meant for, or none for all.
	Values []random.Values
}

// RandomVar is a whole number from Min to Max, or one of Choices.
type RandomVar struct {
	Name     string
	Min, Max int
	Choices  []formula.Value
}

// RandomInput gives an input's type and shape from the variables. It is left out unless When holds.
type RandomInput struct {
	Name               string
	DType, Shape, When *formula.Expr
}

// draw follows a manifest's "random", and draws again while the operator's checks refuse the case.
func (r *Random) draw(d *random.Drawer, o *op.Operator, fusion *Fusion) error {
	const tries = 1000
	refusal := ""
	env := &formula.Env{} // one limit on the work of all tries
	for try := range tries {
		d.Aligned = d.Aligned && try < tries/10 // the checks may want odd sizes
		if err := r.follow(d, env); err != nil {
			return fmt.Errorf(`%s's "random": %w`, o.Name, err)
		}
		call, faults := o.Bind(shapesOf(d.Case))
		if call != nil {
			if fusion != nil {
				fusion.drawRest(d, o, call)
			}
			names := unrestricted(call)
			d.VaryValues(names, activations(o, call, names), r.Values)
			return nil
		}
		refusal = faults[0].Message
	}
	return fmt.Errorf(`%s's "random" gave no valid case in %d tries: %s`, o.Name, tries, refusal)
}

// unrestricted lists the inputs for which the manifest gives no range.
func unrestricted(call *op.Call) (names []string) {
	for _, t := range call.Case.Inputs {
		if _, restricted := call.Valid[t.Name]; !restricted {
			names = append(names, t.Name)
		}
	}
	return names
}

// activations picks from inputs the floats that are no weights, and that have the shape of the first such.
func activations(o *op.Operator, call *op.Call, names []string) (picked []string) {
	for _, name := range names {
		param, _ := op.Find(o.Inputs, name)
		t := call.Case.Tensor(name)
		if t.DType.IsFloat() && !param.Weight && (picked == nil || slices.Equal(t.Shape, call.Case.Tensor(picked[0]).Shape)) {
			picked = append(picked, name)
		}
	}
	return picked
}

func (r *Random) follow(d *random.Drawer, env *formula.Env) error {
	d.Attrs, d.Inputs = formula.Scope{}, map[string]random.Input{}
	env.Scope = formula.Scope{}
	for _, v := range r.Vars {
		if len(v.Choices) > 0 {
			env.Scope[v.Name] = random.Pick(d, v.Choices...)
		} else {
			env.Scope[v.Name] = formula.Num(d.Between(v.Min, v.Max))
		}
	}
	for _, a := range r.Attrs {
		value, err := env.Eval(a.Expr)
		if err != nil {
			return fmt.Errorf("attribute %s: %w", a.Name, err)
		}
		if !value.Equal(formula.Str("")) {
			d.Attrs[a.Name] = value
		}
	}
	for _, in := range r.Inputs {
		if err := in.draw(d, env); err != nil {
			return fmt.Errorf("input %s: %w", in.Name, err)
		}
	}
	return nil
}

func (in RandomInput) draw(d *random.Drawer, env *formula.Env) error {
	if given, err := env.Holds(in.When); err != nil || !given {
		return err
	}
	dtype, err := env.DType(in.DType)
	if err != nil {
		return err
	}
	shape, err := env.Shape(in.Shape)
	d.Input(in.Name, dtype, shape...)
	return err
}
