package op

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// Fusion defines an operator as a small graph of others. Its inputs are the tensors that no part
// writes, and its attributes are those of its parts, and one for each choice among forms.
type Fusion struct {
	Forms   []Form
	Outputs []string
}

// Form is the graph that one value of each choice gives.
type Form struct {
	Choices formula.Scope
	Parts   []Part
}

// Part is one call within a fusion.
type Part struct {
	Operator *Operator
	// Tensors has the fusion's name for each input and output that it names.
	Tensors map[string]string
	// Fixed attributes have these values. The others are the fusion's own, under the same name unless Renamed.
	Fixed   formula.Scope
	Renamed map[string]string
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

func (p *Part) names(params []Param, tensor string) bool {
	return slices.ContainsFunc(params, func(param Param) bool { return p.Tensors[param.Name] == tensor })
}

// describe gives an operator the fusion's tensors and attributes. What only
// some forms need is optional here, and is asked for when the parts are bound.
func (f *Fusion) describe(o *Operator) {
	addAttr := func(a Attr) {
		if !slices.ContainsFunc(o.Attrs, func(other Attr) bool { return other.Name == a.Name }) {
			o.Attrs = append(o.Attrs, a)
		}
	}
	for _, form := range f.Forms {
		for _, name := range form.Choices.Names() {
			addAttr(Attr{Name: name, Type: String, Default: form.Choices[name]})
		}
		for _, p := range form.Parts {
			for _, param := range p.Operator.Inputs {
				name := p.Tensors[param.Name]
				if _, known := Find(o.Inputs, name); name != "" && !known && !form.writes(name) {
					o.Inputs = append(o.Inputs, Param{Name: name, Optional: !f.alwaysNeeds(name), Index: param.Index, Weight: param.Weight})
				}
			}
			for _, a := range p.Operator.Attrs {
				if _, fixed := p.Fixed[a.Name]; !fixed {
					addAttr(Attr{Name: p.AttrName(a.Name), Type: a.Type, Optional: true})
				}
			}
		}
	}
	for _, name := range f.Outputs {
		o.Outputs = append(o.Outputs, Param{Name: name, Optional: true})
	}
	o.Fusion = f
}

func (f *Fusion) alwaysNeeds(input string) bool {
	needs := func(p Part) bool {
		return slices.ContainsFunc(p.Operator.Inputs, func(param Param) bool { return !param.Optional && p.Tensors[param.Name] == input })
	}
	return !slices.ContainsFunc(f.Forms, func(form Form) bool { return !slices.ContainsFunc(form.Parts, needs) })
}

// fusedCall binds the parts of a form one after another.
type fusedCall struct {
	*Binder
	fusion *Fusion
	form   *Form
	// written has the tensors of the parts so far, and used the attributes that they took.
	written map[string]casefile.Tensor
	used    map[string]bool
}

func (f *Fusion) bind(b *Binder) {
	c := fusedCall{Binder: b, fusion: f, form: f.chosenForm(b), written: map[string]casefile.Tensor{}, used: map[string]bool{}}
	if c.form == nil {
		return
	}
	b.Graph = &Graph{Results: map[string]Place{}}
	maps.Copy(b.Sizes, c.form.Choices)
	for i := range c.form.Parts {
		if c.bindPart(&c.form.Parts[i]); !b.OK() || b.Case.Unsupported != "" {
			return
		}
	}
	for _, t := range slices.Concat(b.Case.Inputs, b.Case.Outputs) {
		if _, isResult := b.Graph.Results[t.Name]; isResult {
			b.Bytes += float64(t.Bytes())
		} else if _, isWritten := c.written[t.Name]; isWritten || !c.form.Reads(t.Name) {
			b.Fail(nil, "with %s, there is no tensor %s", formula.Nested(c.form.Choices), t.Name)
		}
	}
	for _, name := range b.Case.Attrs.Names() {
		if _, isChoice := c.form.Choices[name]; !isChoice && !c.used[name] {
			b.BadAttr(name, "has no meaning with %s", formula.Nested(c.form.Choices))
		}
	}
	b.Bytes += c.inputBytes()
}

func (f *Fusion) chosenForm(b *Binder) *Form {
	for _, name := range f.Forms[0].Choices.Names() {
		var values []string
		for _, form := range f.Forms {
			if value := form.Choices[name].Str; !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if value := b.Case.Attrs[name]; !slices.Contains(values, value.Str) {
			b.BadAttr(name, "%s is not one of its choices%s", value, spell.Hint(value.Str, values))
			return nil
		}
	}
	return f.formOf(b.Case.Attrs)
}

func (f *Fusion) formOf(attrs formula.Scope) *Form {
	for i, form := range f.Forms {
		if !slices.ContainsFunc(form.Choices.Names(), func(name string) bool { return !form.Choices[name].Equal(attrs[name]) }) {
			return &f.Forms[i]
		}
	}
	return nil
}

func (c *fusedCall) bindPart(p *Part) {
	part := c.caseOf(p)
	if !c.OK() {
		return
	}
	call, faults := p.Operator.Bind(part)
	for _, fault := range faults {
		c.Fail(c.locate(p, fault.Field), "in its %s: %s", p.Operator.Name, strings.Join(append(fault.Field, fault.Message), ": "))
	}
	if call == nil {
		return
	}
	c.Case.Unsupported = call.Case.Unsupported
	node := Node{Name: p.Operator.Name, Operator: p.Operator, Call: call, Tensors: map[string]Place{}}
	for name, value := range call.Case.Attrs {
		if _, fixed := p.Fixed[name]; !fixed {
			c.Case.Attrs[p.AttrName(name)], c.used[p.AttrName(name)] = value, true
		}
	}
	for _, t := range call.Case.Inputs {
		node.Tensors[t.Name] = Place{Tensor: p.Tensors[t.Name]}
		if spec, ok := call.Valid[t.Name]; ok && !c.form.writes(p.Tensors[t.Name]) {
			c.Valid[p.Tensors[t.Name]] = spec
		}
		if slices.Contains(call.LongSum.Factors, t.Name) { // only those that are inputs of the whole will count
			c.LongSum.Factors, c.LongSum.Terms = append(c.LongSum.Factors, p.Tensors[t.Name]), max(c.LongSum.Terms, call.LongSum.Terms)
		}
	}
	for _, t := range call.Case.Outputs {
		name := cmp.Or(p.Tensors[t.Name], fmt.Sprintf("%s_%d", t.Name, len(c.Graph.Nodes)))
		node.Tensors[t.Name], c.written[name] = Place{Tensor: name}, t
		// A tensor that a later part reads is an output too only if the case lists it.
		if slices.Contains(c.fusion.Outputs, name) && (c.Case.Tensor(name) != nil || !c.form.Reads(name)) {
			c.Output(name, t.DType, t.Shape)
			c.Graph.Results[name] = Place{Tensor: name}
		}
	}
	if p.GivesSizes {
		maps.Copy(c.Sizes, call.Sizes)
	}
	c.Flops, c.MatrixUnits, c.Terms = c.Flops+call.Flops, c.MatrixUnits || call.MatrixUnits, max(c.Terms, call.Terms)
	c.Graph.Nodes = append(c.Graph.Nodes, node)
}

// caseOf gives a part its share of the case.
func (c *fusedCall) caseOf(p *Part) *casefile.Case {
	part := &casefile.Case{Name: c.Case.Name, Attrs: formula.Scope{}}
	for _, a := range p.Operator.Attrs {
		if value, given := c.Case.Attrs[p.AttrName(a.Name)]; given {
			part.Attrs[a.Name] = value
		}
	}
	maps.Copy(part.Attrs, p.Fixed)
	for _, param := range p.Operator.Inputs {
		name := p.Tensors[param.Name]
		if t, written := c.written[name]; written {
			part.Inputs = append(part.Inputs, casefile.Tensor{Name: param.Name, DType: t.DType, Shape: t.Shape})
		} else if t := c.Case.Tensor(name); t != nil {
			part.Inputs = append(part.Inputs, casefile.Tensor{Name: param.Name, DType: t.DType, Shape: t.Shape, Data: t.Data})
		} else if !param.Optional {
			c.Fail([]string{"inputs"}, "%s needs the input %q", c.Case.Op, name)
		}
	}
	for _, param := range p.Operator.Outputs {
		if name := p.Tensors[param.Name]; param.Optional && name != "" && (c.form.Reads(name) || c.Case.Tensor(name) != nil || name == c.fusion.Outputs[0]) {
			part.Outputs = append(part.Outputs, casefile.Tensor{Name: param.Name})
		}
	}
	return part
}

// locate gives the field of the fusion's case from which a field of a part's case came, if any.
func (c *fusedCall) locate(p *Part, field []string) []string {
	switch {
	case len(field) < 2:
	case field[0] == "attrs":
		return []string{"attrs", p.AttrName(field[1])}
	case field[0] == "inputs" && c.Case.Tensor(p.Tensors[field[1]]) != nil:
		return slices.Concat([]string{"inputs", p.Tensors[field[1]]}, field[2:])
	}
	return nil
}

// inputBytes is the least that the parts must read of the case's inputs. A part that
// moves less than all of its tensors, as a gather does, reads no more than it moves.
func (c *fusedCall) inputBytes() (total float64) {
	counted := map[string]bool{}
	for _, node := range c.Graph.Nodes {
		bytes := 0
		for _, t := range node.Call.Case.Inputs {
			if name := node.Tensors[t.Name].Tensor; !c.form.writes(name) && !counted[name] {
				bytes, counted[name] = bytes+t.Bytes(), true
			}
		}
		total += min(float64(bytes), node.Call.Bytes)
	}
	return total
}
