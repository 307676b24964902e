package graph

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// describe names a node for a message.
func describe(n *onnx.Node) string { return fmt.Sprintf("%s (%s)", nameOf(n), n.Op) }

// nameOf gives a node without a name that of its first output.
func nameOf(n *onnx.Node) string {
	if n.Name == "" && len(n.Outputs) > 0 {
		return n.Outputs[0]
	}
	return n.Name
}

// operators are the two that a node's name can stand for. Either may be nil.
type operators struct {
	// runs is the library's, which may be a user's, and builtin has the reference that works out constants.
	runs, builtin *op.Operator
}

func (o operators) isUsers() bool { return o.runs != nil && o.runs != o.builtin }

func (b *builder) operatorsOf(n *onnx.Node) operators {
	name := n.Domain + "." + n.Op
	found, seen := b.operators[name]
	if seen {
		return found
	}
	if o, warning, _ := b.Library.Resolve(name); o != nil && warning == "" {
		found.runs = o.Operator
	}
	if o := library.Builtin(n.Op); o != nil && o.InDomain(n.Domain) {
		found.builtin = o
	}
	b.operators[name] = found
	return found
}

// addNodes adds the nodes of the model, or of a branch whose tensors have other names.
func (b *builder) addNodes(nodes []*onnx.Node, renamed renaming) error {
	for _, n := range nodes {
		n = renamed.node(n)
		var err error
		if isIf(n) {
			err = b.addIf(n, renamed)
		} else {
			b.flat.Nodes = append(b.flat.Nodes, *n)
			err = b.addNode(n)
		}
		if err != nil {
			return fmt.Errorf("node %s: %w", describe(n), err)
		}
	}
	return nil
}

func (b *builder) addNode(n *onnx.Node) error {
	inputs, err := b.inputsOf(n)
	if err != nil {
		return err
	}
	b.reached = site{nameOf(n), inputs}
	parts, err := b.lowered(n, inputs)
	switch {
	case err != nil:
		return b.conclude(n, inputs, err)
	case parts == nil:
		return b.conclude(n, inputs, b.evaluate(n, inputs))
	}
	for _, part := range parts {
		if err := b.addNode(part); err != nil {
			return err
		}
	}
	return b.conclude(n, inputs, nil)
}

func (b *builder) inputsOf(n *onnx.Node) ([]*value, error) {
	return lists.TryMap(n.Inputs, func(name string) (*value, error) {
		v, err := b.value(name)
		if err == nil && v == nil && name != "" {
			err = fmt.Errorf("it reads %s, which nothing gives", name)
		}
		return v, err
	})
}

// conclude returns a node's error if that makes the model invalid. Otherwise it sees to it that
// every output has a value, so that the nodes after one that cannot run can still be looked at.
func (b *builder) conclude(n *onnx.Node, inputs []*value, err error) error {
	hinted := slices.ContainsFunc(inputs, func(v *value) bool { return v != nil && v.hinted })
	if err != nil && !b.lacks.take(n, err) && !hinted {
		return err
	}
	b.countLackingInside(n)
	for _, name := range n.Outputs {
		switch v := b.values[name]; {
		case name == "":
		case v == nil:
			b.values[name] = b.asDeclared(name)
		case hinted:
			v.hinted = true
		}
	}
	return nil
}

func (b *builder) asDeclared(name string) *value {
	if v := b.declared[name]; v != nil && v.Lacking == "" && v.Dims != nil {
		if shape, open := b.shapeOf(v); open == nil && shape.Fits() {
			return &value{dtype: v.DType, shape: shape, root: name, hinted: true}
		}
	}
	return &value{opaque: true}
}

// evaluate makes a node a view, numbers in Go, or else a call.
func (b *builder) evaluate(n *onnx.Node, inputs []*value) error {
	o, own := b.operatorsOf(n), ownNodeOf(n)
	switch isLowered := loweringOf(n) != nil; {
	case o.runs != nil || own != nil, isLowered && slices.ContainsFunc(inputs, isOpaque):
	case isLowered && slices.ContainsFunc(inputs, isUnsized):
		return errOpenSize
	default:
		return lackError("")
	}
	for _, v := range inputs {
		if v != nil && v.lacking != "" {
			return lackError("on " + v.lacking)
		}
	}
	if slices.ContainsFunc(inputs, isOpaque) {
		return nil // an earlier node is to blame, and has been counted
	}
	// A model of one node is a test of that operator's kernels.
	if o.runs == nil || !isOneNode(b.File) {
		if done, err := b.evaluateInGo(n, own, o.builtin, inputs); done || err != nil {
			return err
		}
	}
	switch {
	case o.runs == nil:
		return errNotBeforehand
	case slices.ContainsFunc(inputs, isUnsized):
		return b.addCallOfUnsized(n, o.runs, inputs)
	}
	return b.addCall(n, o.runs, inputs)
}

// addCallOfUnsized gives a free size the one value that the operator accepts, if there is just one.
// That is how a cache gets its head size, which the attention's other inputs fix.
func (b *builder) addCallOfUnsized(n *onnx.Node, o *op.Operator, inputs []*value) error {
	const largest = 1024
	_, open := b.shapeOf(inputs[slices.IndexFunc(inputs, isUnsized)].unsized)
	var accepted []int
	var mildest error
	for size := 1; size <= largest && len(accepted) < 2; size++ {
		b.dims[open[0]] = size
		trial, ok := b.sizedForTrial(inputs)
		delete(b.dims, open[0])
		if !ok {
			return errOpenSize
		}
		if _, err := b.bindToRun(n, o, trial); err == nil {
			accepted = append(accepted, size)
		} else if mildest == nil || len(faultsOf(err)) < len(faultsOf(mildest)) {
			mildest = err
		}
	}
	switch len(accepted) {
	case 0:
		return mildest
	case 1:
		b.dims[open[0]] = accepted[0]
		return b.addNode(n)
	}
	return errOpenSize
}

func (b *builder) sizedForTrial(inputs []*value) (trial []*value, ok bool) {
	for _, v := range inputs {
		if isUnsized(v) {
			shape, open := b.shapeOf(v.unsized)
			if open != nil || !shape.Fits() {
				return nil, false
			}
			v = &value{dtype: v.unsized.DType, shape: shape}
		}
		trial = append(trial, v)
	}
	return trial, true
}

func (b *builder) addCall(n *onnx.Node, o *op.Operator, inputs []*value) error {
	call, err := b.bindToRun(n, o, inputs)
	if err != nil {
		return err
	}
	if err := checkIndices(call, inputs); err != nil {
		return err
	}
	node := op.Node{Name: nameOf(n), Operator: o, Call: call, Tensors: map[string]program.Place{}}
	for i, position := range op.Positions(o.Inputs) {
		if name := o.Inputs[i].Name; position < len(inputs) && inputs[position] != nil {
			node.Tensors[name] = program.Place{Tensor: inputs[position].root}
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
		node.Tensors[t.Name], b.values[name] = program.Place{Tensor: name}, &value{dtype: t.DType, shape: t.Shape, root: name}
	}
	if i := slices.IndexFunc(n.Outputs, func(name string) bool { return name != "" && b.values[name] == nil }); i >= 0 {
		return lacksOutput(i)
	}
	b.weights.fillInputs(node, b.sources, b.model.Constant)
	b.call.Graph.Nodes = append(b.call.Graph.Nodes, node)
	return nil
}
