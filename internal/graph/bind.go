package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// boundCase tells calls apart.
type boundCase struct {
	operator *op.Operator
	key      string
}

// bind gives the call that a node makes, which may be a skip. Nodes that make the same one share it.
func (b *builder) bind(n *onnx.Node, o *op.Operator, inputs []*value) (*op.Call, error) {
	c, err := caseOf(n, o, inputs)
	if err != nil {
		return nil, err
	}
	if o.Upgrade != nil {
		o.Upgrade(c, b.File.Opsets[n.Domain])
	}
	key := boundCase{o, c.Key()}
	if call := b.calls[key]; call != nil {
		return call, nil
	}
	call, faults := o.Bind(c)
	if call == nil {
		return nil, refusalOf(o, faults)
	}
	b.calls[key] = call
	return call, nil
}

func (b *builder) bindToRun(n *onnx.Node, o *op.Operator, inputs []*value) (*op.Call, error) {
	call, err := b.bind(n, o, inputs)
	if err == nil && call.Case.Unsupported != "" {
		return nil, lackError(call.Case.Unsupported)
	}
	return call, err
}

// refusalOf tells a model that is wrong, whose shapes disagree, from one with types or options that the operator lacks.
// ONNX Runtime's own operators gain options from release to release, so no value of an attribute makes those wrong.
func refusalOf(o *op.Operator, faults []op.Fault) error {
	var texts []string
	mayBeValid, onlyOptions := false, o.Domain == op.MicrosoftDomain
	for _, f := range faults {
		mayBeValid = mayBeValid || f.MayBeValid
		onlyOptions = onlyOptions && f.InAttr()
		field := f.Field[min(len(f.Field), 1):]
		texts = append(texts, strings.TrimSpace(strings.Join(field, " ")+" "+f.Message))
	}
	text := strings.Join(texts, "; ")
	if mayBeValid || onlyOptions {
		return refusal{lackError(text), faults}
	}
	return refusal{fmt.Errorf("shapes disagree, or an attribute is wrong: %s", text), faults}
}

// refusal is a contract's.
type refusal struct {
	error
	faults []op.Fault
}

func (r refusal) Unwrap() error { return r.error }

// faultsOf is empty for an error that is no refusal.
func faultsOf(err error) []op.Fault {
	r, _ := errors.AsType[refusal](err)
	return r.faults
}

// checkIndices refuses a Gather whose known indices are out of range, as ONNX Runtime does. That is how a step too long for a model's positions shows.
func checkIndices(call *op.Call, inputs []*value) error {
	if call.Case.Op != "Gather" || call.Origin != op.InGo || !inputs[1].known() || inputs[1].shape.Count() > mostFolded {
		return nil
	}
	indices, rows := inputs[1].reader(), call.Sizes["rows"].Num
	for i := range inputs[1].shape.Count() {
		if index := indices.At(i); index < -rows || index >= rows {
			return fmt.Errorf("the index %.0f is outside the %.0f rows of %s", index, rows, inputs[0].shape)
		}
	}
	return nil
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
			value, err := o.Attrs[attr].ValueOf(v.tensor(""))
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

// mostListed is how many elements of a tensor a call's case may list.
const mostListed = 4096

// listedIndices gives a contract the integers that are known, since sizes and work can depend on them.
func (v *value) listedIndices() *gen.Spec {
	if !isIndex(v.dtype) || v.shape.Count() > mostListed {
		return nil
	}
	return v.data
}
