package graph

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// rotaryEmbedding is com.microsoft's. Without positions, its tables have a row for each token of each batch.
func (l *lowering) rotaryEmbedding() {
	cos, sin, positions := l.input(1), l.input(2), l.input(3)
	if positions == "" {
		B, S, pairs := l.size(1, 0), l.size(1, 1), l.size(1, 2)
		cos, sin = l.reshape(cos, B*S, pairs), l.reshape(sin, B*S, pairs)
		positions = l.reshape(l.countTo(B*S), B, S)
		if B == 1 { // all batches share the tables
			positions = l.integers(tensor.Shape{1}, 0)
		}
	}
	heads := intAttr(l.node, "num_heads", 0)
	if len(l.inputs[0].shape) == 4 {
		heads = l.size(0, 1)
	}
	attrs := lists.Except(l.node.Attrs, func(a onnx.Attr) bool { return a.Name == "num_heads" })
	attrs = append(attrs, numberAttr("num_heads", heads), numberAttr("is_packed_batching", 1))
	l.addMicrosoft("RotaryEmbedding", l.node.Outputs, []string{l.input(0), positions, cos, sin}, attrs)
}

// projectedAttention is a product and MultiHeadAttention, which refuses the options that it lacks by their names.
func (l *lowering) projectedAttention() {
	third := l.size(1, 1) / 3
	widths := listAttr("split", third, third, third)
	if given := l.node.Attr("qkv_hidden_sizes").Value; len(given.Items) > 0 {
		widths.Value = given
	}
	projected := l.add("MatMul", "", []string{l.input(0), l.input(1)})
	heads := []string{l.temporary(), l.temporary(), l.temporary()}
	l.nodes = append(l.nodes, &onnx.Node{
		Domain: op.ONNXDomain, Op: "Split", Inputs: []string{projected}, Outputs: heads, Attrs: []onnx.Attr{numberAttr("axis", 2), widths},
	})

	past, outputs := make([]string, 2), []string{l.output(0)}
	for i := range past {
		if l.input(4) != "" {
			past[i] = l.add("Gather", "", []string{l.input(4), l.integers(nil, i)})
		}
		if l.output(1) != "" {
			outputs = append(outputs, l.temporary())
		}
	}
	attrs := lists.Except(l.node.Attrs, func(a onnx.Attr) bool {
		isOff := slices.Contains([]string{"do_rotary", "past_present_share_buffer"}, a.Name) && !a.Value.Truth()
		return isOff || a.Name == "qkv_hidden_sizes" || a.Name == "rotary_embedding_dim"
	})
	l.addMicrosoft("MultiHeadAttention", outputs, slices.Concat(heads, []string{l.input(2), l.input(3), l.input(5)}, past, []string{l.input(6)}), attrs)
	if l.output(1) != "" {
		key, value := l.add("Unsqueeze", "", outputs[1:2], listAttr("axes", 0)), l.add("Unsqueeze", "", outputs[2:], listAttr("axes", 0))
		l.add("Concat", l.output(1), []string{key, value}, numberAttr("axis", 0))
	}
}

// embedLayerNorm adds up rows of its tables and normalises the sum. Its second output counts the ones of the mask.
func (l *lowering) embedLayerNorm() {
	positions := l.input(8)
	if positions == "" {
		positions = l.countTo(l.size(0, 1))
	}
	sum := l.add("Add", "", []string{l.add("Gather", "", []string{l.input(2), l.input(0)}), l.add("Gather", "", []string{l.input(3), positions})})
	if l.input(1) != "" {
		sum = l.add("Add", "", []string{sum, l.add("Gather", "", []string{l.input(4), l.input(1)})})
	}
	epsilon := onnx.Attr{Name: "epsilon", Value: formula.Num(1e-12), Float: true}
	if given := l.node.Attr("epsilon"); given.Name != "" {
		epsilon = given
	}
	l.add("LayerNormalization", l.output(0), []string{sum, l.input(5), l.input(6)}, epsilon)
	if l.output(1) != "" {
		mask := cmp.Or(l.input(7), l.constant(tensor.Int32, tensor.Shape{l.size(0, 0), 1}, filled(tensor.Int32, l.size(0, 0), 0)))
		ones := l.add("Equal", "", []string{mask, l.constant(tensor.Int32, nil, filled(tensor.Int32, 1, 1))})
		l.add("ReduceSum", l.output(1), []string{l.add("Cast", "", []string{ones}, numberAttr("to", tensor.Int32.ONNX()))}, listAttr("axes", 1), numberAttr("keepdims", 0))
	}
	if l.output(2) != "" {
		l.add("Identity", l.output(2), []string{sum})
	}
}
