package library

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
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

// distinct keeps the first of each name.
func distinct(names []string) (kept []string) {
	for _, name := range names {
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// checkNames finds the tensors that a variant names but none of its operators has.
func checkNames(family []*op.Operator, v *manifest.Variant) {
	var inputs, outputs []string
	for _, o := range family {
		inputs, outputs = append(inputs, listedNames(o.Inputs)...), append(outputs, listedNames(o.Outputs)...)
	}
	inputs, outputs = distinct(inputs), distinct(outputs)
	known := slices.Concat(inputs, outputs)
	for _, s := range v.Scratch {
		if slices.Contains(known, s.Name) {
			v.Node.Get("scratch", s.Name).Errorf("%s has a tensor of this name", family[0].Name)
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
