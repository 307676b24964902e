package library

import (
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// checkNames finds the tensors that a variant names but its operator lacks.
func checkNames(o *op.Operator, v *manifest.Variant) {
	inputs, outputs := op.Names(o.Inputs), op.Names(o.Outputs)
	known := slices.Concat(inputs, outputs)
	for _, s := range v.Scratch {
		if slices.Contains(known, s.Name) {
			v.Node.Get("scratch", s.Name).Errorf("%s has a tensor of this name", o.Name)
		}
		known = append(known, s.Name)
	}
	for i, s := range v.Start {
		if writable := known[len(inputs):]; !slices.Contains(writable, s.Tensor) {
			s.Node.Errorf("only an output or a scratch buffer can have a start%s", spell.Hint(s.Tensor, writable))
		}
		if s.From != nil && slices.Contains(inputs, s.From.Source) {
			v.Start[i].Input = s.From.Source
		}
	}
	for i, step := range slices.Concat(v.Prepare, v.Steps) {
		check := func(node jsondoc.Node, name string) {
			if !slices.Contains(known, name) {
				node.Errorf("unknown tensor %q%s", name, spell.Hint(name, known))
			} else if i < len(v.Prepare) && slices.Contains(outputs, name) {
				node.Errorf("a prepare step is not timed, so it may not touch the output %q", name)
			}
		}
		var used []string
		for _, use := range step.Uses {
			if check(use.Node, use.Tensor); slices.Contains(used, use.Tensor) {
				use.Node.Errorf(`%q is listed twice; a tensor under "writes" can be read too`, use.Tensor)
			}
			used = append(used, use.Tensor)
		}
		for _, b := range step.Bindings {
			if b.Tensor != "" {
				check(b.Node.Get("tensor"), b.Tensor)
			}
		}
		for _, name := range step.Bounds {
			if !slices.Contains(outputs, name) {
				step.Node.Get("bounds").Errorf("%q is not an output%s", name, spell.Hint(name, outputs))
			}
		}
	}
}
