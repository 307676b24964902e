package graph

import (
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// rewritten gives the nodes that stand for one whose operator is built in under another form, or else nil.
func (b *builder) rewritten(n *onnx.Node, inputs []*value) []*onnx.Node {
	if len(inputs) == 0 || inputs[0] == nil || len(n.Outputs) == 0 || b.operatorsOf(n).isUsers() {
		return nil
	}
	as := func(operator string, inputs []string, attrs ...onnx.Attr) []*onnx.Node {
		return []*onnx.Node{{Name: n.Name, Domain: op.ONNXDomain, Op: operator, Inputs: inputs, Outputs: n.Outputs[:1], Attrs: attrs}}
	}
	given := func(position int) bool { return position < len(inputs) && inputs[position] != nil }
	switch {
	case lowerings[n.Domain+"."+n.Op] != nil:
		return b.lowered(n, inputs)
	case n.Domain == op.MicrosoftDomain && n.Op == "FastGelu" && !given(1):
		return as("Gelu", n.Inputs[:1], onnx.Attr{Name: "approximate", Value: formula.Str("tanh")})
	case !n.Standard():
	case n.Op == "Sum":
		return b.chain(n, "Add")
	case (n.Op == "Max" || n.Op == "Min") && len(inputs) != 2:
		return b.chain(n, n.Op)
	case n.Op == "Cast" && intAttr(n, "to", 0) == inputs[0].dtype.ONNX() && !isOneNode(b.File): // it would stand in the way of fusions
		return as("Identity", n.Inputs[:1])
	case n.Op == "CastLike" && given(1) && inputs[1].dtype != 0:
		return as("Cast", n.Inputs[:1], onnx.Attr{Name: "to", Value: formula.Num(inputs[1].dtype.ONNX())})
	case n.Op == "Dropout" && (!given(2) || inputs[2].known() && inputs[2].shape.Count() == 1 && inputs[2].reader().At(0) == 0):
		return b.withoutDropout(n)
	case n.Op == "Clip":
		return b.withAttrsAsInputs(n, inputs[0].dtype, "", "min", "max")
	case n.Op == "Pad":
		return b.withAttrsAsInputs(n, inputs[0].dtype, "", "", "value")
	}
	return nil
}

// isRewritable reports whether a node has no operator of its own, but stands for others.
func isRewritable(n *onnx.Node) bool {
	return lowerings[n.Domain+"."+n.Op] != nil || n.Standard() && slices.Contains([]string{"Sum", "CastLike", "Dropout"}, n.Op)
}

// chain joins any number of inputs two at a time.
func (b *builder) chain(n *onnx.Node, operator string) (nodes []*onnx.Node) {
	if len(n.Inputs) == 1 {
		return []*onnx.Node{{Domain: n.Domain, Op: "Identity", Inputs: n.Inputs, Outputs: n.Outputs}}
	}
	joined := n.Inputs[0]
	for _, input := range n.Inputs[1 : len(n.Inputs)-1] {
		partial := b.names.fresh(n.Outputs[0])
		nodes = append(nodes, &onnx.Node{Domain: n.Domain, Op: operator, Inputs: []string{joined, input}, Outputs: []string{partial}})
		joined = partial
	}
	return append(nodes, &onnx.Node{Name: n.Name, Domain: n.Domain, Op: operator, Inputs: []string{joined, n.Inputs[len(n.Inputs)-1]}, Outputs: n.Outputs})
}

// withoutDropout keeps every element, as a Dropout does unless it trains.
func (b *builder) withoutDropout(n *onnx.Node) []*onnx.Node {
	nodes := []*onnx.Node{{Domain: n.Domain, Op: "Identity", Inputs: n.Inputs[:1], Outputs: n.Outputs[:1]}}
	if len(n.Outputs) < 2 || n.Outputs[1] == "" {
		return nodes
	}
	shape, kept := []string{b.names.fresh(n.Outputs[1])}, &onnx.Tensor{DType: tensor.Bool, Data: filled(tensor.Bool, 1, 1)}
	return append(nodes,
		&onnx.Node{Domain: n.Domain, Op: "Shape", Inputs: n.Inputs[:1], Outputs: shape},
		&onnx.Node{Domain: n.Domain, Op: "ConstantOfShape", Inputs: shape, Outputs: n.Outputs[1:2], Attrs: []onnx.Attr{{Name: "value", Tensor: kept}}})
}

// withAttrsAsInputs serves opsets before 11, which have numbers as attributes that later became inputs. Attrs lists them by their new places.
func (b *builder) withAttrsAsInputs(n *onnx.Node, dtype tensor.DType, attrs ...string) []*onnx.Node {
	isMoved := func(a onnx.Attr) bool { return a.Name != "" && slices.Contains(attrs, a.Name) }
	if dtype == 0 || !slices.ContainsFunc(n.Attrs, isMoved) {
		return nil
	}
	newer := *n
	newer.Inputs = slices.Concat(n.Inputs[:1], make([]string, len(attrs)-1))
	newer.Attrs = lists.Except(n.Attrs, isMoved)
	for _, a := range n.Attrs {
		if isMoved(a) {
			name := b.names.fresh(a.Name + " of " + nameOf(n))
			b.addConstant(name, onnx.Tensor{DType: dtype, Data: filled(dtype, 1, dtype.Encode(a.Value.Num))})
			newer.Inputs[slices.Index(attrs, a.Name)] = name
		}
	}
	return []*onnx.Node{&newer}
}
