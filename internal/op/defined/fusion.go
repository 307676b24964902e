package defined

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Fusion defines an operator as a small graph of others. Its inputs are the tensors that no part
// writes, and its attributes are those of its parts, and one for each choice among forms.
type Fusion struct {
	// Operator is set once a Declaration has made it.
	Operator *op.Operator
	Forms    []Form
	Outputs  []string
	// Scalars are the inputs that must be one number, with their random values.
	Scalars map[string]gen.Spec
}

// Form is the graph that one value of each choice gives.
type Form struct {
	Choices formula.Scope
	Parts   []Part
}

// Part is one call within a fusion.
type Part struct {
	Operator *op.Operator
	// Tensors has the fusion's name for each input and output that it names.
	Tensors map[string]string
	// Fixed attributes have these values. The others are the fusion's own, under the same name unless Renamed.
	Fixed   formula.Scope
	Renamed map[string]string
	// Views has the shapes under which it reads tensors of earlier parts, where they are not those parts' own.
	Views map[string]*formula.Expr
	// GivesSizes makes the part's sizes those of the fusion.
	GivesSizes bool
}

// AttrName gives the fusion's name for one of the part's attributes.
func (p *Part) AttrName(name string) string { return cmp.Or(p.Renamed[name], name) }

// Reads reports whether any part has a tensor as an input.
func (f *Form) Reads(tensor string) bool {
	return slices.ContainsFunc(f.Parts, func(p Part) bool { return p.names(p.Operator.Inputs, tensor) })
}

func (f *Form) writes(tensor string) bool {
	return slices.ContainsFunc(f.Parts, func(p Part) bool { return p.names(p.Operator.Outputs, tensor) })
}

func (p *Part) names(params []op.Param, tensor string) bool {
	return slices.ContainsFunc(params, func(param op.Param) bool { return p.Tensors[param.Name] == tensor })
}

// describe gives an operator the fusion's tensors and attributes. What only
// some forms need is optional here, and is asked for when the parts are bound.
func (f *Fusion) describe(o *op.Operator) {
	addAttr := func(a op.Attr) {
		if !slices.ContainsFunc(o.Attrs, func(other op.Attr) bool { return other.Name == a.Name }) {
			o.Attrs = append(o.Attrs, a)
		}
	}
	for _, form := range f.Forms {
		for _, name := range form.Choices.Names() {
			addAttr(op.Attr{Name: name, Type: op.String, Default: form.Choices[name]})
		}
		for _, p := range form.Parts {
			for _, param := range p.Operator.Inputs {
				name := p.Tensors[param.Name]
				if _, known := op.Find(o.Inputs, name); name != "" && !known && !form.writes(name) {
					o.Inputs = append(o.Inputs, op.Param{Name: name, Optional: !f.alwaysNeeds(name), Index: param.Index, Weight: param.Weight})
				}
			}
			for _, a := range p.Operator.Attrs {
				if _, fixed := p.Fixed[a.Name]; !fixed {
					addAttr(op.Attr{Name: p.AttrName(a.Name), Type: a.Type, Optional: true})
				}
			}
		}
	}
	for _, name := range f.Outputs {
		o.Outputs = append(o.Outputs, op.Param{Name: name, Optional: true})
	}
	f.Operator = o
}

func (f *Fusion) alwaysNeeds(input string) bool {
	needs := func(p Part) bool {
		return slices.ContainsFunc(p.Operator.Inputs, func(param op.Param) bool { return !param.Optional && p.Tensors[param.Name] == input })
	}
	return !slices.ContainsFunc(f.Forms, func(form Form) bool { return !slices.ContainsFunc(form.Parts, needs) })
}
