package graph

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// bind gives the call that a node makes. Nodes that make the same one share it.
func (b *builder) bind(n *onnx.Node, o *op.Operator, inputs []*value) (*op.Call, error) {
	c, err := caseOf(n, o, inputs)
	if err != nil {
		return nil, err
	}
	if o.Upgrade != nil {
		o.Upgrade(c, b.File.Opsets[n.Domain])
	}
	key := callKey(c)
	if call := b.calls[key]; call != nil {
		return call, nil
	}
	call, faults := o.Bind(c)
	if call == nil {
		return nil, refusalOf(faults)
	} else if call.Case.Unsupported != "" {
		return nil, lackError(call.Case.Unsupported)
	}
	b.calls[key] = call
	return call, nil
}

func callKey(c *casefile.Case) string {
	key := []string{c.Signature()}
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		if key = append(key, t.Name); t.Data != nil {
			key = append(key, string(t.Data.Packed))
		}
	}
	return strings.Join(key, " ")
}

// refusalOf tells a model that is wrong, whose shapes disagree, from one with types or options that the operator lacks.
func refusalOf(faults []op.Fault) error {
	var texts []string
	wrong := true
	for _, f := range faults {
		field := f.Field
		if len(field) > 0 {
			wrong = wrong && !f.MayBeValid
			field = field[1:]
		}
		texts = append(texts, strings.TrimSpace(strings.Join(field, " ")+" "+f.Message))
	}
	if text := strings.Join(texts, "; "); wrong {
		return fmt.Errorf("shapes disagree, or an attribute is wrong: %s", text)
	}
	return lackError(strings.Join(texts, "; "))
}

func caseOf(n *onnx.Node, o *op.Operator, inputs []*value) (*casefile.Case, error) {
	c := &casefile.Case{Op: o.Name, Name: nameOf(n), Attrs: formula.Scope{}}
	for _, a := range n.Attrs {
		if a.Value.Kind == formula.Missing {
			return nil, lackError("with a tensor or a graph as the attribute " + a.Name)
		}
		c.Attrs[a.Name] = a.Value
	}
	for position, v := range inputs {
		param, isParam := op.ParamAt(o.Inputs, position)
		attr := slices.IndexFunc(o.Attrs, func(a op.Attr) bool { return a.Input > 0 && a.Input == position })
		switch {
		case v == nil:
		case attr >= 0 && !v.known():
			return nil, lackError(fmt.Sprintf("whose %s is not known beforehand", o.Attrs[attr].Name))
		case attr >= 0:
			value, err := o.Attrs[attr].ValueOf(&casefile.Tensor{DType: v.dtype, Shape: v.shape, Data: listed(v.dtype, len(v.numbers), func(i int) float64 { return v.numbers[i] })})
			if err != nil {
				return nil, fmt.Errorf("its %s %w", o.Attrs[attr].Name, err)
			}
			c.Attrs[o.Attrs[attr].Name] = value
		case !isParam:
			return nil, lackError(fmt.Sprintf("with input %d", position))
		default:
			c.Inputs = append(c.Inputs, casefile.Tensor{Name: param.Name, DType: v.dtype, Shape: v.shape, Data: v.listedIndices()})
		}
	}
	for position, name := range n.Outputs {
		if param, ok := op.ParamAt(o.Outputs, position); ok && name != "" && param.Optional {
			c.Outputs = append(c.Outputs, casefile.Tensor{Name: param.Name})
		}
	}
	countParts(n, c)
	return c, nil
}

// listedIndices gives a contract the integers that are known, since sizes and work can depend on them.
func (v *value) listedIndices() *gen.Spec {
	const most = 4096
	if !v.known() || v.dtype.IsFloat() || len(v.numbers) > most {
		return nil
	}
	return listed(v.dtype, len(v.numbers), func(i int) float64 { return v.numbers[i] })
}
