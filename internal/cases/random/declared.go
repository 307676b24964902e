package random

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// declared follows a manifest's "random", and draws again while the operator's checks refuse the case.
func (d *drawer) declared(o *library.Operator) error {
	const tries = 1000
	if o.Random == nil {
		return fmt.Errorf(`%s's manifest has no "random" under "define", so no cases of it can be drawn`, o.Name)
	}
	refusal := ""
	for try := range tries {
		d.aligned = d.aligned && try < tries/10 // the checks may want odd sizes
		if err := d.follow(o.Random); err != nil {
			return fmt.Errorf(`%s's "random": %w`, o.Name, err)
		}
		c := &casefile.Case{Attrs: d.Attrs}
		for _, name := range slices.Sorted(maps.Keys(d.Inputs)) {
			c.Inputs = append(c.Inputs, casefile.Tensor{Name: name, DType: d.Inputs[name].DType, Shape: d.Inputs[name].Shape})
		}
		call, faults := o.Bind(c)
		if call != nil {
			return nil
		}
		refusal = faults[0].Message
	}
	return fmt.Errorf(`%s's "random" gave no valid case in %d tries: %s`, o.Name, tries, refusal)
}

func (d *drawer) follow(r *manifest.Random) error {
	d.Attrs, d.Inputs = formula.Scope{}, map[string]Input{}
	scope := formula.Scope{}
	for _, v := range r.Vars {
		if len(v.Choices) > 0 {
			scope[v.Name] = pick(d, v.Choices...)
		} else {
			scope[v.Name] = formula.Num(d.between(v.Min, v.Max))
		}
	}
	for _, a := range r.Attrs {
		value, err := a.Expr.Eval(scope)
		if err != nil {
			return fmt.Errorf("attribute %s: %w", a.Name, err)
		}
		d.Attrs[a.Name] = value
	}
	for _, in := range r.Inputs {
		if err := d.declaredInput(in, scope); err != nil {
			return fmt.Errorf("input %s: %w", in.Name, err)
		}
	}
	return nil
}

// between draws a boundary size in the range, or one of its ends, or else any number in it.
func (d *drawer) between(least, most int) int {
	if d.oneIn(8) {
		return pick(d, least, most)
	}
	for try := 0; try < 20 && least >= 0 && most > 1; try++ {
		if n := d.size(min(most, tensor.MaxElements)); n >= least {
			return n
		}
	}
	return least + int(d.Uint64N(uint64(most-least)+1))
}

func (d *drawer) declaredInput(in manifest.RandomInput, scope formula.Scope) error {
	if given, err := in.When.Holds(scope); err != nil || !given {
		return err
	}
	name, err := in.DType.Eval(scope)
	if err != nil {
		return err
	}
	dtype, known := tensor.ParseDType(name.Str)
	if !known {
		return fmt.Errorf("%s is not a type", name)
	}
	dims, err := in.Shape.Eval(scope)
	if err != nil {
		return err
	}
	shape, err := dims.Shape()
	d.input(in.Name, dtype, shape...)
	return err
}
