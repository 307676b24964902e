package plan

import (
	"cmp"
	"fmt"
	"maps"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl"
)

// fromTemplate executes a shader's template, and declares the tensors, constants and helpers that it mentions.
func (b *builder) fromTemplate(s *shader, def *manifest.Dispatch, defines map[string]string, uses []manifest.Use, groups [3]int) {
	p := prelude{values: b.shaderValues(def, uses, groups), grid: groups}
	body, err := b.render(s, def.Shader)
	if err == nil {
		body, err = b.expand(s, body, defines, p.values)
	}
	if err != nil {
		b.fail(err)
		return
	}
	s.mentions["batch"] = true // it decides the tensors

	names, module := wgsl.Mentions(body.Code), wgsl.Parse(body.Code)
	for _, name := range []string{"groupIndex", "groupCount"} {
		if def.Indirect != nil && names[name] && !module.Declares(name) {
			b.failAt(def.Indirect.Node, "only the GPU knows the grid, so %s cannot use %s; use workgroup_id and num_workgroups", def.Shader, name)
		}
	}
	s.foldsGrid = names["groupIndex"]
	if s.foldsGrid {
		p.grid = fold(groups, b.maxGroups())
	}
	p.tensors = b.mentionedTensors(s, uses, names)
	b.addBounds(&p, def)
	for i, t := range p.tensors {
		s.bindings = append(s.bindings, program.Binding{Index: i, Tensor: t.Name, Access: t.access()})
	}
	code, err := p.appendTo(body.Code, module, names)
	if err != nil {
		b.fail(fmt.Errorf("%s: %w", s.path, err))
	}
	s.Source = wgsl.Source{Code: code, Origins: body.Origins}
	s.module = wgsl.Parse(code)
}

// shaderValues are the constants that a template's shader can mention.
func (b *builder) shaderValues(def *manifest.Dispatch, uses []manifest.Use, groups [3]int) formula.Scope {
	values := maps.Clone(b.env.Scope)
	if def.Indirect == nil {
		values["groupCount"] = formula.Num(groups[0])
	}
	for _, use := range uses {
		if t := b.tensor(use.Tensor); t != nil {
			delete(values, t.Name)
			values[t.Name+"_count"] = formula.Num(t.Count())
		}
	}
	return values
}

// mentionedTensors leaves out the others, since a browser puts a barrier on
// each buffer that is bound for writing, and may allow only eight bindings.
func (b *builder) mentionedTensors(s *shader, uses []manifest.Use, names map[string]bool) (mentioned []boundTensor) {
	for _, use := range uses {
		t := b.tensor(use.Tensor)
		if t == nil {
			continue
		}
		s.mentions[use.View] = true
		bound, err := bindTensor(t, cmp.Or(b.env.Scope[use.View].Str, use.View), use.Write, b.Device)
		b.check(use.Node, err)
		if usesTensor(names, t.Name) {
			mentioned = append(mentioned, bound)
		}
	}
	return mentioned
}

// addBounds gives a reference the tensors for its error bounds.
func (b *builder) addBounds(p *prelude, def *manifest.Dispatch) {
	for _, name := range def.Bounds {
		output := b.tensor(name)
		if !b.WithBounds || output == nil || !output.DType.IsFloat() {
			p.idleBounds = append(p.idleBounds, BoundName(name))
			continue
		}
		// The bound has the output's own type, so that it fits wherever the output does.
		t := casefile.Tensor{Name: BoundName(name), DType: output.DType, Shape: output.Shape}
		if b.tensor(t.Name) == nil {
			b.plan.Scratch = append(b.plan.Scratch, t)
		}
		bound, err := bindTensor(&t, scalarView, true, b.Device)
		b.check(def.Node.Get("bounds"), err)
		p.tensors = append(p.tensors, bound)
	}
}
