package op

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// Fault is one reason why a case is not a valid call.
type Fault struct {
	Field   []string // path within the case
	Message string
	// MayBeValid marks what ONNX may well allow, such as a type or an attribute that the operator does not know.
	MayBeValid bool
}

// InAttr reports whether the fault lies in the value of an attribute.
func (f Fault) InAttr() bool { return len(f.Field) == 2 && f.Field[0] == "attrs" }

// Bind checks a case against the contract. The case itself is not changed.
func (o *Operator) Bind(given *casefile.Case) (*Call, []Fault) {
	c := *given
	c.Op = o.Name
	b := &Binder{Call: &Call{Case: &c, Origin: InGo, Sizes: formula.Scope{}, Terms: 1, Valid: map[string]gen.Spec{}}, spelt: map[string]string{}}
	c.Unsupported = cmp.Or(c.Unsupported, o.unsupported(given))
	if c.Unsupported != "" {
		return b.Call, nil
	}
	c.Attrs = formula.Scope{}
	maps.Copy(c.Attrs, given.Attrs)
	c.Inputs = b.arrange("inputs", o.Inputs, b.takeConstants(o, given.Inputs))
	c.Outputs = b.arrange("outputs", o.Outputs, given.Outputs)
	complete := b.OK()
	for _, p := range o.Inputs {
		if !p.Optional && c.Tensor(p.Name) == nil {
			complete = false
			b.Fail([]string{"inputs"}, "%s needs the input %q", o.Name, p.Name)
		}
	}
	complete = b.applyDefaults(o) && complete
	if complete {
		b.Widest = map[string]gen.Spec{}
		o.Contract(b)
	}
	if !b.OK() {
		return nil, b.faults
	}
	c.Outputs = b.arrange("outputs", o.Outputs, c.Outputs)
	for i := range c.Inputs {
		b.fill(&c.Inputs[i])
	}
	if !b.OK() {
		return nil, b.faults
	}
	return b.Call, nil
}

// arrange gives tensors their case names and puts them in the operator's order.
func (b *Binder) arrange(field string, params []Param, tensors []casefile.Tensor) []casefile.Tensor {
	byName := map[string]casefile.Tensor{}
	for _, t := range tensors {
		p, known := Find(params, t.Name)
		if _, twice := byName[p.Name]; twice {
			b.Fail([]string{field, t.Name}, "is another name for %q, which the case gives too", p.Name)
		} else if !known {
			b.Fail([]string{field, t.Name}, "%s has no such tensor%s", b.Case.Op, spell.Hint(t.Name, Names(params)))
		} else {
			b.spelt[p.Name], t.Name = t.Name, p.Name
			byName[p.Name] = t
		}
	}
	var arranged []casefile.Tensor
	for _, p := range params {
		if t, ok := byName[p.Name]; ok {
			arranged = append(arranged, t)
		}
	}
	return arranged
}

// applyDefaults reports whether every required attribute is there.
func (b *Binder) applyDefaults(o *Operator) (complete bool) {
	attrs, complete := b.Case.Attrs, true
	var names []string
	for _, a := range o.Attrs {
		names = append(names, a.Name)
		switch _, given := attrs[a.Name]; {
		case given, a.Optional:
		case a.Default.Kind != formula.Missing:
			attrs[a.Name] = a.Default
		default:
			complete = false
			b.Fail([]string{"attrs"}, "%s needs the attribute %q", o.Name, a.Name)
		}
	}
	for _, name := range attrs.Names() {
		if !slices.Contains(names, name) {
			b.BadAttr(name, "%s has no such attribute%s", o.Name, spell.Hint(name, names))
			b.excuseLast()
		}
	}
	return complete
}

// fill chooses the contents of an input that the file left open.
func (b *Binder) fill(t *casefile.Tensor) {
	if t.Data != nil {
		return
	}
	spec := b.Random(t)
	if t.Hint.Distinct {
		if _, valid := b.Valid[t.Name]; !valid {
			spec = IndicesBelow(t.Count())
		}
		spec.Kind = gen.Distinct
	}
	t.Open = t.Hint.Min == nil && t.Hint.Max == nil && !t.Hint.Distinct
	if !t.Open {
		if spec.Kind != gen.Uniform && spec.Kind != gen.Distinct {
			spec = gen.Spec{Kind: gen.Uniform, Min: -1, Max: 1}
		}
		spec.Min, spec.Max = t.Hint.Narrow(spec.Min, spec.Max)
	}
	if err := spec.Suits(t.DType, t.Count()); err != nil {
		b.BadTensor(t, "dist", "%v", err)
		return
	}
	t.Data = new(spec.Seeded(t.Hint.Seed, t.DType, t.Count()))
}

// Random gives random contents, still without a seed, that are valid for an input.
func (c *Call) Random(t *casefile.Tensor) gen.Spec {
	if spec, ok := c.Valid[t.Name]; ok {
		return spec
	}
	return gen.Any(t.DType)
}

// Fail records a fault at a path within the case.
func (b *Binder) Fail(field []string, format string, args ...any) {
	b.faults = append(b.faults, Fault{Field: field, Message: fmt.Sprintf(format, args...)})
}

// excuseLast marks the latest fault as one that a valid model can have.
func (b *Binder) excuseLast() { b.faults[len(b.faults)-1].MayBeValid = true }
