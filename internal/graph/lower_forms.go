package graph

import (
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// chain joins any number of inputs two at a time.
func (l *lowering) chain(operator string) {
	inputs, last := l.node.Inputs, len(l.inputs)-1
	switch {
	case last == 0:
		l.add("Identity", l.output(0), inputs)
	case last > 1 || operator != l.node.Op:
		joined := inputs[0]
		for _, input := range inputs[1:last] {
			joined = l.add(operator, "", []string{joined, input})
		}
		l.add(operator, l.output(0), []string{joined, inputs[last]})
	}
}

// idleCast drops a Cast that changes nothing, since it would stand in the way of fusions.
func (l *lowering) idleCast() {
	if intAttr(l.node, "to", 0) == l.inputs[0].dtype.ONNX() && !isOneNode(l.builder.File) {
		l.add("Identity", l.output(0), l.node.Inputs[:1])
	}
}

func (l *lowering) castLike() {
	if l.input(1) != "" && l.inputs[1].dtype != 0 {
		l.add("Cast", l.output(0), l.node.Inputs[:1], numberAttr("to", l.inputs[1].dtype.ONNX()))
	}
}

// dropout keeps every element, as a Dropout does unless it trains.
func (l *lowering) dropout() {
	if l.input(2) != "" && (!l.inputs[2].known() || l.inputs[2].shape.Count() != 1 || l.inputs[2].reader().At(0) != 0) {
		return
	}
	l.add("Identity", l.output(0), l.node.Inputs[:1])
	if l.output(1) != "" {
		kept := onnx.Attr{Name: "value", Tensor: &onnx.Tensor{DType: tensor.Bool, Data: filled(tensor.Bool, 1, 1)}}
		l.add("ConstantOfShape", l.output(1), []string{l.add("Shape", "", l.node.Inputs[:1])}, kept)
	}
}

// attrsAsInputs serves opsets before 11, which have numbers as attributes that later became inputs. Attrs lists them by their new places.
func (l *lowering) attrsAsInputs(attrs ...string) {
	isMoved := func(a onnx.Attr) bool { return a.Name != "" && slices.Contains(attrs, a.Name) }
	moved, inputs := lists.Filter(l.node.Attrs, isMoved), slices.Concat(l.node.Inputs[:1], make([]string, len(attrs)-1))
	if l.inputs[0].dtype == 0 || moved == nil {
		return
	}
	for _, a := range moved {
		inputs[slices.Index(attrs, a.Name)] = l.number(a.Value.Num)
	}
	l.add(l.node.Op, l.output(0), inputs, lists.Except(l.node.Attrs, isMoved)...)
}

// fastGelu without a bias is a Gelu.
func (l *lowering) fastGelu() {
	if l.input(1) == "" {
		l.add("Gelu", l.output(0), l.node.Inputs[:1], onnx.Attr{Name: "approximate", Value: formula.Str("tanh")})
	}
}

// fusedMatMul is a MatMul with the transposes before it and the factor after it, which ONNX Runtime's optimizer takes in.
func (l *lowering) fusedMatMul() {
	if len(l.inputs) != 2 || l.input(1) == "" || slices.ContainsFunc(l.inputs, isUnsized) {
		return
	}
	operands := slices.Clone(l.node.Inputs)
	for i, side := range []string{"A", "B"} {
		rank := len(l.inputs[i].shape)
		axes := lists.Indices(rank)
		if rank > 2 && intAttr(l.node, "transBatch"+side, 0) != 0 {
			axes = slices.Insert(axes[1:], rank-2, 0)
		}
		if rank > 1 && intAttr(l.node, "trans"+side, 0) != 0 {
			slices.Reverse(axes[rank-2:])
		}
		if !slices.IsSorted(axes) {
			operands[i] = l.add("Transpose", "", []string{l.input(i)}, listAttr("perm", axes...))
		}
	}
	if alpha := l.node.Attr("alpha"); alpha.Name != "" && alpha.Value.Num != 1 {
		l.add("Mul", l.output(0), []string{l.add("MatMul", "", operands), l.number(alpha.Value.Num)})
	} else {
		l.add("MatMul", l.output(0), operands)
	}
}
