package manifest

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// Unfused names the variant that every fused operator has: its parts, one after another.
const Unfused = "unfused"

// Limits on a fusion.
const (
	maxForms = 256
	maxParts = 32
)

// passOn is the node that only gives a tensor another name, for a choice that does nothing.
const passOn = "Identity"

// Fused reports whether the manifest defines its operator as a graph of others.
func (m *Manifest) Fused() bool { return m.Node.Get("define", "graph").Present() }

// fusedDeclaration reads all but the graph, which must wait until the other operators are known.
func fusedDeclaration(name string, node jsondoc.Node) *defined.Declaration {
	node.OnlyKeys("graph", "outputs", "scalars", "checks", "sizes", "random")
	return &defined.Declaration{
		Name: name, Checks: checks(node.Get("checks")), Sizes: named(node.Get("sizes")),
		Random: declaredRandom(node.Get("random"), node.Get("random", "inputs")),
	}
}

// ReadFusion completes the definition of a fused operator. Find gives the operators that can be its parts.
func (m *Manifest) ReadFusion(find func(name jsondoc.Node) *op.Operator) {
	define := m.Node.Get("define")
	r := fusionReader{find: find, outputs: define.Get("outputs").Required().Texts()}
	forms := []defined.Form{{Choices: formula.Scope{}}}
	for _, item := range define.Get("graph").AtMost(maxParts).Items() {
		if !item.Get("choose").Present() {
			part := r.part(item)
			for i := range forms {
				forms[i].Parts = append(forms[i].Parts, part)
			}
			continue
		}
		forms = r.choice(item, forms)
		if len(forms) > maxForms {
			item.Errorf("the choices give more than the limit of %d graphs", maxForms)
			return
		}
	}
	if len(r.outputs) == 0 || len(forms) == 0 {
		define.Errorf("a fused operator needs at least one output, and each choice at least one value")
		return
	}
	for i := range forms {
		if r.faulty || !r.connect(define.Get("graph"), &forms[i]) {
			return
		}
	}
	m.Define.Fusion = &defined.Fusion{Forms: forms, Outputs: r.outputs, Scalars: readScalars(define.Get("scalars"), forms)}
}

func readScalars(node jsondoc.Node, forms []defined.Form) map[string]gen.Spec {
	scalars := map[string]gen.Spec{}
	for _, m := range node.Members() {
		ends := m.Items()
		switch {
		case len(ends) != 2 || ends[0].Float(0) > ends[1].Float(0):
			m.Errorf("must be the least and the greatest of its random values")
		case !slices.ContainsFunc(forms, func(form defined.Form) bool { return form.Reads(m.Name) }):
			m.Errorf("no part reads it")
		default:
			scalars[m.Name] = gen.Spec{Kind: gen.Uniform, Min: ends[0].Float(0), Max: ends[1].Float(0)}
		}
	}
	return scalars
}

type fusionReader struct {
	find    func(jsondoc.Node) *op.Operator
	outputs []string
	faulty  bool
}

// choice continues every form so far in each of the ways that it offers.
func (r *fusionReader) choice(node jsondoc.Node, forms []defined.Form) (more []defined.Form) {
	node.OnlyKeys("choose", "from", "default")
	name := identifier(node.Get("choose"), node.Get("choose").Text())
	for _, value := range defaultFirst(node.Get("from").Required().AtMost(maxForms), node.Get("default")) {
		parts := lists.Map(value.AtMost(maxParts).Items(), r.part)
		for _, form := range forms {
			choices := maps.Clone(form.Choices)
			choices[name] = formula.Str(value.Name)
			more = append(more, defined.Form{Choices: choices, Parts: slices.Concat(form.Parts, parts)})
		}
	}
	return more
}

// defaultFirst lists the values of a choice, since a fusion's first form gives its defaults.
func defaultFirst(from, chosen jsondoc.Node) []jsondoc.Member {
	values := from.Members()
	if !chosen.Present() {
		return values
	}
	i := slices.Index(keys(from), chosen.Text())
	if i < 0 {
		chosen.Errorf("%q is not one of the values%s", chosen.Text(), spell.Hint(chosen.Text(), keys(from)))
		return values
	}
	return slices.Concat(values[i:i+1], values[:i], values[i+1:])
}

var passOnOperator = &op.Operator{Name: passOn, Inputs: []op.Param{{Name: "input"}}, Outputs: []op.Param{{Name: "output"}}}

func (r *fusionReader) part(node jsondoc.Node) defined.Part {
	node.OnlyKeys("op", "inputs", "outputs", "attrs", "rename", "views", "sizes")
	p := defined.Part{
		Operator: passOnOperator, Tensors: map[string]string{}, Renamed: map[string]string{}, Views: map[string]*formula.Expr{},
		Fixed: node.Get("attrs").Scope(), GivesSizes: node.Get("sizes").Bool(),
	}
	if op.BareName(node.Get("op").Required().Text()) != passOn {
		p.Operator = r.find(node.Get("op"))
	}
	if p.Operator == nil {
		r.faulty = true
		return p
	}
	r.tensors(&p, node.Get("inputs").Required(), p.Operator.Inputs, true)
	r.tensors(&p, node.Get("outputs").Required(), p.Operator.Outputs, false)
	attrs := lists.Map(p.Operator.Attrs, func(a op.Attr) string { return a.Name })
	for _, m := range slices.Concat(node.Get("attrs").Members(), node.Get("rename").Members()) {
		if !slices.Contains(attrs, m.Name) {
			m.Errorf("%s has no such attribute%s", p.Operator.Name, spell.Hint(m.Name, attrs))
		}
	}
	for _, m := range node.Get("rename").Members() {
		p.Renamed[m.Name] = identifier(m.Node, m.Text())
	}
	for _, view := range named(node.Get("views")) {
		if !slices.Contains(node.Get("inputs").Texts(), view.Name) {
			node.Get("views", view.Name).Errorf("the part has no such input")
		}
		p.Views[view.Name] = view.Expr
	}
	return p
}

// tensors reads names by their place in an ONNX node, where "" leaves one out.
func (r *fusionReader) tensors(p *defined.Part, list jsondoc.Node, params []op.Param, needed bool) {
	for position, item := range list.Items() {
		if param, ok := op.ParamAt(params, position); ok && item.Text() != "" {
			p.Tensors[param.Name] = identifier(item, item.Text())
		} else if item.Text() != "" {
			item.Errorf("%s has no tensor in this place", p.Operator.Name)
		}
	}
	for i, param := range params {
		if !param.Optional && (needed || i == 0) && p.Tensors[param.Name] == "" {
			list.Errorf("%s needs a name for its %s", p.Operator.Name, param.Name)
			r.faulty = true
		}
	}
}

// connect drops the parts that only pass a tensor on, and checks that the rest are in order and hang together.
func (r *fusionReader) connect(node jsondoc.Node, form *defined.Form) bool {
	r.dropPassingOn(form)
	fail := func(format string, args ...any) bool {
		if len(form.Choices) > 0 {
			format, args = "with %s, "+format, append([]any{formula.Nested(form.Choices)}, args...)
		}
		node.Errorf(format, args...)
		return false
	}
	seen, written := map[string]bool{}, map[string]bool{}
	for _, p := range form.Parts {
		for _, param := range p.Operator.Inputs {
			seen[p.Tensors[param.Name]] = true
		}
		for _, param := range p.Operator.Outputs {
			name := p.Tensors[param.Name]
			if name != "" && seen[name] {
				return fail("%s writes %s, which has been read or written before", p.Operator.Name, name)
			}
			if name != "" {
				seen[name], written[name] = true, true
			}
		}
		if !slices.ContainsFunc(p.Operator.Outputs, func(param op.Param) bool {
			return slices.Contains(r.outputs, p.Tensors[param.Name]) || p.Tensors[param.Name] != "" && form.Reads(p.Tensors[param.Name])
		}) {
			return fail(`what %s writes is neither read nor among the "outputs"`, p.Operator.Name)
		}
	}
	if !written[r.outputs[0]] {
		return fail("nothing writes the output %s", r.outputs[0])
	}
	return true
}

func (r *fusionReader) dropPassingOn(form *defined.Form) {
	for {
		i := slices.IndexFunc(form.Parts, func(p defined.Part) bool { return p.Operator == passOnOperator })
		if i < 0 {
			return
		}
		kept, dropped := form.Parts[i].Tensors["input"], form.Parts[i].Tensors["output"]
		if slices.Contains(r.outputs, dropped) {
			kept, dropped = dropped, kept
		}
		form.Parts = slices.Delete(form.Parts, i, i+1)
		for j := range form.Parts {
			p := &form.Parts[j]
			p.Tensors = maps.Clone(p.Tensors) // other forms share it
			for param, name := range p.Tensors {
				if name == dropped {
					p.Tensors[param] = kept
				}
			}
			if view := p.Views[dropped]; view != nil {
				p.Views = maps.Clone(p.Views)
				p.Views[kept] = view
			}
		}
	}
}
