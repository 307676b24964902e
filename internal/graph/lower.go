package graph

import (
	"slices"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// lowerings write a node as nodes of built-in operators, whose contracts then find any fault in the shapes. One that adds none leaves the node as it is.
var lowerings = map[string]func(*lowering){
	op.ONNXDomain + ".Cast":                         (*lowering).idleCast,
	op.ONNXDomain + ".CastLike":                     (*lowering).castLike,
	op.ONNXDomain + ".Clip":                         func(l *lowering) { l.attrsAsInputs("", "min", "max") },
	op.ONNXDomain + ".Dropout":                      (*lowering).dropout,
	op.ONNXDomain + ".Einsum":                       (*lowering).einsum,
	op.ONNXDomain + ".Max":                          func(l *lowering) { l.chain("Max") },
	op.ONNXDomain + ".Min":                          func(l *lowering) { l.chain("Min") },
	op.ONNXDomain + ".Pad":                          func(l *lowering) { l.attrsAsInputs("", "", "value") },
	op.ONNXDomain + ".RotaryEmbedding":              (*lowering).rotaryEmbedding,
	op.ONNXDomain + ".Sum":                          func(l *lowering) { l.chain("Add") },
	op.MicrosoftDomain + ".Attention":               (*lowering).projectedAttention,
	op.MicrosoftDomain + ".EmbedLayerNormalization": (*lowering).embedLayerNorm,
	op.MicrosoftDomain + ".FastGelu":                (*lowering).fastGelu,
	op.MicrosoftDomain + ".FusedMatMul":             (*lowering).fusedMatMul,
}

func loweringOf(n *onnx.Node) func(*lowering) { return lowerings[n.Domain+"."+n.Op] }

// lowered gives the nodes that stand for one, or nil.
func (b *builder) lowered(n *onnx.Node, inputs []*value) ([]*onnx.Node, error) {
	l := &lowering{builder: b, node: n, inputs: inputs}
	if lower := loweringOf(n); lower != nil && l.input(0) != "" && l.output(0) != "" && !b.operatorsOf(n).isUsers() && !slices.ContainsFunc(inputs, isOpaque) {
		lower(l)
	}
	return l.nodes, l.err
}

// lowering collects the nodes that stand for one.
type lowering struct {
	builder *builder
	node    *onnx.Node
	inputs  []*value
	nodes   []*onnx.Node
	// err is a fault that no contract would find.
	err error
}

func nameAt(names []string, position int) string {
	if position < len(names) {
		return names[position]
	}
	return ""
}

func (l *lowering) input(position int) string  { return nameAt(l.node.Inputs, position) }
func (l *lowering) output(position int) string { return nameAt(l.node.Outputs, position) }
func (l *lowering) temporary() string          { return l.builder.names.fresh(nameOf(l.node)) }

// size is that of an input's axis, or 0 if it has no such axis.
func (l *lowering) size(position, axis int) int {
	if l.input(position) == "" || axis >= len(l.inputs[position].shape) {
		return 0
	}
	return l.inputs[position].shape[axis]
}

// add adds a standard node and gives its output, which gets a name if it has none.
func (l *lowering) add(operator, output string, inputs []string, attrs ...onnx.Attr) string {
	if output == "" {
		output = l.temporary()
	}
	n := &onnx.Node{Domain: op.ONNXDomain, Op: operator, Inputs: inputs, Outputs: []string{output}, Attrs: attrs}
	if output == l.output(0) {
		n.Name = l.node.Name
	}
	l.nodes = append(l.nodes, n)
	return output
}

func (l *lowering) addMicrosoft(operator string, outputs, inputs []string, attrs []onnx.Attr) {
	l.nodes = append(l.nodes, &onnx.Node{Name: l.node.Name, Domain: op.MicrosoftDomain, Op: operator, Inputs: inputs, Outputs: outputs, Attrs: attrs})
}

func (l *lowering) constant(dtype tensor.DType, shape tensor.Shape, data *gen.Spec) string {
	name := l.temporary()
	l.builder.addConstant(name, onnx.Tensor{DType: dtype, Shape: shape, Data: data})
	return name
}

// number has the type of the first input.
func (l *lowering) number(n float64) string {
	dtype := l.inputs[0].dtype
	return l.constant(dtype, nil, filled(dtype, 1, dtype.Encode(n)))
}

func (l *lowering) integers(shape tensor.Shape, values ...int) string {
	return l.constant(tensor.Int64, shape, gen.Listed(tensor.Int64, len(values), func(i int) uint64 { return uint64(values[i]) }))
}

// countTo gives the numbers below n.
func (l *lowering) countTo(n int) string {
	return l.add("Range", "", []string{l.integers(nil, 0), l.integers(nil, n), l.integers(nil, 1)})
}

func (l *lowering) reshape(input string, shape ...int) string {
	return l.add("Reshape", "", []string{input, l.integers(tensor.Shape{len(shape)}, shape...)}, numberAttr("allowzero", 1))
}

func numberAttr(name string, n int) onnx.Attr { return onnx.Attr{Name: name, Value: formula.Num(n)} }

func listAttr(name string, list ...int) onnx.Attr {
	return onnx.Attr{Name: name, Value: formula.Ints(list)}
}
