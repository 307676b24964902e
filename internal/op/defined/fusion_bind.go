package defined

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// fusedCall binds the parts of a form one after another.
type fusedCall struct {
	*op.Binder
	fusion *Fusion
	form   *Form
	// written has the tensors of the parts so far, and used the attributes that they took.
	written map[string]casefile.Tensor
	used    map[string]bool
}

func (f *Fusion) bind(b *op.Binder) {
	c := fusedCall{Binder: b, fusion: f, form: f.chosenForm(b), written: map[string]casefile.Tensor{}, used: map[string]bool{}}
	if c.form == nil {
		return
	}
	b.Graph = &op.Graph{Results: map[string]program.Place{}}
	maps.Copy(b.Sizes, c.form.Choices)
	for i := range c.form.Parts {
		c.bindPart(&c.form.Parts[i])
		if !b.OK() || b.Case.Unsupported != "" {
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
	c.bindScalars()
	b.Bytes += c.inputBytes()
}

func (f *Fusion) chosenForm(b *op.Binder) *Form {
	for _, name := range f.Forms[0].Choices.Names() {
		values := lists.Distinct(lists.Map(f.Forms, func(form Form) string { return form.Choices[name].Str }))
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
	node := op.Node{Name: p.Operator.Name, Operator: p.Operator, Call: call, Tensors: map[string]program.Place{}}
	for name, value := range call.Case.Attrs {
		if _, fixed := p.Fixed[name]; !fixed {
			c.Case.Attrs[p.AttrName(name)], c.used[p.AttrName(name)] = value, true
		}
	}
	for _, t := range call.Case.Inputs {
		node.Tensors[t.Name] = program.Place{Tensor: p.Tensors[t.Name]}
		if spec, ok := call.Valid[t.Name]; ok && !c.form.writes(p.Tensors[t.Name]) {
			c.Valid[p.Tensors[t.Name]] = spec
		}
		if slices.Contains(call.LongSum.Factors, t.Name) { // only those that are inputs of the whole will count
			c.LongSum.Factors, c.LongSum.Terms = append(c.LongSum.Factors, p.Tensors[t.Name]), max(c.LongSum.Terms, call.LongSum.Terms)
		}
	}
	for _, t := range call.Case.Outputs {
		name := cmp.Or(p.Tensors[t.Name], fmt.Sprintf("%s_%d", t.Name, len(c.Graph.Nodes)))
		node.Tensors[t.Name], c.written[name] = program.Place{Tensor: name}, t
		// A tensor that a later part reads is an output too only if the case lists it.
		if slices.Contains(c.fusion.Outputs, name) && (c.Case.Tensor(name) != nil || !c.form.Reads(name)) {
			c.Output(name, t.DType, t.Shape)
			c.Graph.Results[name] = program.Place{Tensor: name}
		}
	}
	if p.GivesSizes {
		maps.Copy(c.Sizes, call.Sizes)
	}
	c.Flops, c.MatrixUnits, c.Terms = c.Flops+call.Flops, c.MatrixUnits || call.MatrixUnits, max(c.Terms, call.Terms)
	c.AbsoluteError = max(c.AbsoluteError, call.AbsoluteError)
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
			part.Inputs = append(part.Inputs, casefile.Tensor{Name: param.Name, DType: t.DType, Shape: c.viewOf(p, name, t.Shape)})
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

// viewOf gives the shape under which a part reads what an earlier one wrote.
func (c *fusedCall) viewOf(p *Part, name string, written tensor.Shape) tensor.Shape {
	view := p.Views[name]
	if view == nil {
		return written
	}
	e := evaluator{c.Binder, &formula.Env{Scope: op.Scope(c.Case)}}
	shape, err := e.env.Shape(view)
	e.report("view of "+name, view, err)
	if c.OK() && shape.Count() != written.Count() {
		c.Fail(nil, "%s has the shape %s, which cannot be seen as %s", name, written, shape)
	}
	return shape
}

func (c *fusedCall) bindScalars() {
	for i, t := range c.Case.Inputs {
		values, isScalar := c.fusion.Scalars[t.Name]
		if !isScalar {
			continue
		}
		if t.Count() != 1 {
			c.BadTensor(&c.Case.Inputs[i], "shape", "must be one number, not %s", t.Shape)
		}
		c.Valid[t.Name] = values
	}
}
