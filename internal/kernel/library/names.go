package library

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/spell"
)

// listedNames gives the names under which steps can list the parameters, NAME* among them.
func listedNames(params []op.Param) []string {
	names := op.Names(params)
	if len(params) > 0 && params[0].Numbered {
		names = append(names, strings.TrimSuffix(params[0].Name, "0")+"*")
	}
	return names
}

// tensorNames are those that a variant's steps can use.
type tensorNames struct{ inputs, outputs, scratch []string }

func (n tensorNames) writable() []string { return slices.Concat(n.outputs, n.scratch) }

// checkNames finds the tensors that a variant names but none of its operators has, and those that it may not touch.
func checkNames(family []*op.Operator, v *manifest.Variant) {
	var names tensorNames
	for _, o := range family {
		names.inputs = lists.Distinct(names.inputs, listedNames(o.Inputs))
		names.outputs = lists.Distinct(names.outputs, listedNames(o.Outputs))
	}
	for _, s := range v.Scratch {
		if slices.Contains(names.inputs, s.Name) || slices.Contains(names.outputs, s.Name) {
			v.Node.Get("scratch", s.Name).Errorf("%s has a tensor of this name", family[0].Name)
		}
		names.scratch = append(names.scratch, s.Name)
	}
	for i, s := range v.Start {
		if !slices.Contains(names.writable(), s.Tensor) {
			s.Node.Errorf("only an output or a scratch buffer can have a start%s", spell.Hint(s.Tensor, names.writable()))
		}
		if s.From != nil && slices.Contains(names.inputs, s.From.Source) {
			v.Start[i].Input = s.From.Source
		}
	}
	prepared := map[string]bool{}
	for _, step := range manifest.Flatten(v.Prepare) {
		for _, p := range names.checkStep(step) {
			prepared[p.Tensor] = true
			if slices.Contains(names.outputs, p.Tensor) {
				p.Node.Errorf("a prepare step is not timed, so it may not touch the output %q", p.Tensor)
			}
		}
	}
	for _, step := range manifest.Flatten(v.Steps) {
		for _, p := range names.checkStep(step) {
			if step.Swap != nil && prepared[p.Tensor] {
				p.Node.Errorf("a prepare step uses %q, so it must be the same buffer in every call and cannot be swapped", p.Tensor)
			}
		}
	}
}

// checkStep also lists the tensors that the step names.
func (n tensorNames) checkStep(step manifest.Step) []manifest.Place {
	var others, changed []manifest.Place
	switch {
	case step.Dispatch != nil:
		others = n.checkDispatch(step.Dispatch)
	case step.Copy != nil:
		others, changed = []manifest.Place{step.Copy.From}, []manifest.Place{step.Copy.To}
	case step.Clear != nil:
		changed = []manifest.Place{step.Clear.Place}
	case step.Swap != nil:
		changed = step.Swap[:]
	}
	for _, p := range changed {
		if slices.Contains(n.inputs, p.Tensor) {
			p.Node.Errorf("%q is an input, which must not change; copy it to an output or a scratch buffer", p.Tensor)
		}
	}
	all, known := slices.Concat(others, changed), slices.Concat(n.inputs, n.writable())
	for _, p := range all {
		if !slices.Contains(known, p.Tensor) {
			p.Node.Errorf("unknown tensor %q%s", p.Tensor, spell.Hint(p.Tensor, known))
		}
	}
	return all
}

func (n tensorNames) checkDispatch(d *manifest.Dispatch) (named []manifest.Place) {
	for _, use := range d.Uses {
		if slices.ContainsFunc(named, func(p manifest.Place) bool { return p.Tensor == use.Tensor }) {
			use.Node.Errorf(`%q is listed twice; a tensor under "writes" can be read too`, use.Tensor)
		}
		named = append(named, manifest.Place{Tensor: use.Tensor, Node: use.Node})
	}
	for _, b := range d.Bindings {
		if b.Tensor != "" {
			named = append(named, manifest.Place{Tensor: b.Tensor, Node: b.Node.Get("tensor")})
		}
	}
	if d.Indirect != nil {
		named = append(named, *d.Indirect)
	}
	for _, name := range d.Bounds {
		if !slices.Contains(n.outputs, name) {
			d.Node.Get("bounds").Errorf("%q is not an output%s", name, spell.Hint(name, n.outputs))
		}
	}
	return named
}
