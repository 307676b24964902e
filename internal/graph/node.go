package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
)

// lackError says what of a valid node wgslbench cannot run. It is empty if the operator itself is unknown.
type lackError string

func (e lackError) Error() string { return string(e) }

// value looks a tensor up, and sizes an input whose free sizes have got values since. It is nil for an empty name.
func (b *builder) value(name string) (*value, error) {
	if v := b.values[name]; v != nil && v.unsized != nil {
		if err := b.addSizedInput(v.unsized); err != nil {
			return nil, err
		}
	}
	return b.values[name], nil
}

// source gives the tensor of a name that no call writes, or nil. What Go worked out becomes one when it is first needed.
func (b *builder) source(name string) *casefile.Tensor {
	if v := b.values[name]; b.sources[name] == nil && v != nil && v.known() {
		data := listed(v.dtype, len(v.numbers), func(i int) float64 { return v.numbers[i] })
		b.sources[name] = &casefile.Tensor{Name: name, DType: v.dtype, Shape: v.shape, Data: data}
	}
	return b.sources[name]
}

func (b *builder) addNode(n *onnx.Node) error {
	inputs := make([]*value, len(n.Inputs))
	for i, name := range n.Inputs {
		var err error
		if inputs[i], err = b.value(name); err != nil {
			return err
		}
	}
	err := b.evaluate(n, inputs)
	lack, lacking := errors.AsType[lackError](err)
	if lacking {
		b.lacking[lack.label(n)]++
	} else if err != nil {
		return err
	}
	for _, name := range n.Outputs {
		if name != "" && b.values[name] == nil {
			b.values[name] = b.asDeclared(name)
		}
	}
	return nil
}

func (e lackError) label(n *onnx.Node) string {
	name := n.Op
	if !n.Standard() {
		name = n.Domain + "." + n.Op
	}
	if e == "" {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, string(e))
}

// asDeclared stands in for the output of a node that cannot run, so that the nodes after it can still be looked at.
func (b *builder) asDeclared(name string) *value {
	if v := b.declared[name]; v != nil && v.Lacking == "" && v.Dims != nil {
		if shape, open := b.shapeOf(v); open == nil && shape.Fits() {
			return &value{dtype: v.DType, shape: shape, root: name}
		}
	}
	return &value{opaque: true}
}

// evaluate makes a node a constant, a view, numbers in Go, or else a call.
func (b *builder) evaluate(n *onnx.Node, inputs []*value) error {
	o, warning, _ := b.Library.Resolve(n.Domain + "." + n.Op)
	hasOperator := o != nil && warning == ""
	if !hasOperator && !isOwn(n) {
		return lackError("")
	}
	if slices.ContainsFunc(inputs, func(v *value) bool { return v != nil && v.opaque }) {
		return b.passOver(n, inputs, hasOperator)
	}
	// A model of one node is a test of that operator's kernels.
	if isOwn(n) && (!hasOperator || len(b.File.Nodes) != 1) {
		if done, err := b.evaluateInGo(n, inputs); done || err != nil {
			return err
		}
	}
	if !hasOperator {
		return errNotBeforehand
	} else if opset := b.File.Opsets[n.Domain]; opset < o.Since {
		return lackError(fmt.Sprintf("of opset %d, which defines it differently from opset %d", opset, o.Since))
	}
	if slices.ContainsFunc(inputs, func(v *value) bool { return v != nil && v.unsized != nil }) {
		return b.addCallOfUnsized(n, o.Operator, inputs)
	}
	return b.addCall(n, o.Operator, inputs)
}

const errNotBeforehand = lackError("on values that are not known beforehand")

// passOver deals with a node that has an opaque input. Mostly an earlier node is to blame, and has been counted.
func (b *builder) passOver(n *onnx.Node, inputs []*value, hasOperator bool) error {
	needsNoRun := true
	for _, v := range inputs {
		if v != nil && v.lacking != "" {
			return lackError("on " + v.lacking)
		}
		needsNoRun = needsNoRun && (v == nil || v.known() || v.ofShapes)
	}
	if isOwn(n) && (needsNoRun || n.Op == "Shape" || n.Op == "Size") {
		for _, name := range slices.DeleteFunc(slices.Clone(n.Outputs), func(name string) bool { return name == "" }) {
			b.values[name] = &value{opaque: true, ofShapes: true}
		}
	} else if !hasOperator && arithmetic[n.Op] != nil {
		return errNotBeforehand
	}
	return nil
}

// addCallOfUnsized gives a free size the one value that the operator accepts, if there is just one.
// That is how a cache gets its head size, which the attention's other inputs fix.
func (b *builder) addCallOfUnsized(n *onnx.Node, o *op.Operator, inputs []*value) error {
	const largest = 1024
	_, open := b.shapeOf(inputs[slices.IndexFunc(inputs, func(v *value) bool { return v != nil && v.unsized != nil })].unsized)
	var accepted []int
	var refusal error
	for size := 1; size <= largest && len(accepted) < 2; size++ {
		b.dims[open[0]] = size
		trial := slices.Clone(inputs)
		for i, v := range inputs {
			if v == nil || v.unsized == nil {
				continue
			}
			shape, stillOpen := b.shapeOf(v.unsized)
			if trial[i] = (&value{dtype: v.unsized.DType, shape: shape}); stillOpen != nil || !shape.Fits() {
				delete(b.dims, open[0])
				return b.freeSizeError()
			}
		}
		if _, err := b.bind(n, o, trial); err == nil {
			accepted = append(accepted, size)
		} else if refusal == nil || len(err.Error()) < len(refusal.Error()) { // the shortest has the fewest faults
			refusal = err
		}
	}
	if delete(b.dims, open[0]); len(accepted) == 0 {
		return refusal
	} else if len(accepted) > 1 {
		return b.freeSizeError()
	}
	b.dims[open[0]] = accepted[0]
	return b.addNode(n)
}

func (b *builder) addCall(n *onnx.Node, o *op.Operator, inputs []*value) error {
	call, err := b.bind(n, o, inputs)
	if err != nil {
		return err
	}
	node := op.Node{Name: nameOf(n), Operator: o, Call: call, Tensors: map[string]op.Place{}}
	for i, position := range op.Positions(o.Inputs) {
		if name := o.Inputs[i].Name; position < len(inputs) && inputs[position] != nil {
			node.Tensors[name] = op.Place{Tensor: inputs[position].root}
		}
	}
	for i, position := range op.Positions(o.Outputs) {
		t := call.Case.Tensor(o.Outputs[i].Name)
		if t == nil {
			continue
		}
		name := fmt.Sprintf("%s of node %d", t.Name, len(b.call.Graph.Nodes))
		if position < len(n.Outputs) {
			name = cmp.Or(n.Outputs[position], name)
		}
		node.Tensors[t.Name], b.values[name] = op.Place{Tensor: name}, &value{dtype: t.DType, shape: t.Shape, root: name}
	}
	if i := slices.IndexFunc(n.Outputs, func(name string) bool { return name != "" && b.values[name] == nil }); i >= 0 {
		return lackError(fmt.Sprintf("with output %d", i))
	}
	b.weights.fillInputs(node, b.sources, b.model.Constant)
	b.call.Graph.Nodes = append(b.call.Graph.Nodes, node)
	return nil
}

// lackingText lists what a model needs and the library lacks, the most frequent first.
func lackingText(counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	labels := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%d %s", counts[label], label)
	}
	return "wgslbench lacks these nodes: " + strings.Join(labels, ", ") + "; --kernels DIR can supply operators"
}
