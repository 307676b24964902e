package graph

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// isOneNode reports whether a model is a test of one operator, and no If that holds whole graphs.
func isOneNode(f *onnx.File) bool {
	holdsMore := func(a onnx.Attr) bool { return a.Graph != nil && len(a.Graph.Nodes) > 1 }
	return len(f.Nodes) == 1 && !slices.ContainsFunc(f.Nodes[0].Attrs, holdsMore)
}

// AsOperatorCase makes a test of one node an ordinary case of that operator, so that every variant is checked.
// If that node needs no kernel, stands for others or is lacking, the case keeps its graph and only takes the operator's name.
func AsOperatorCase(step *op.Call, f *onnx.File) (*op.Call, error) {
	if !isOneNode(f) {
		return step, nil
	}
	if len(step.Graph.Nodes) != 1 || step.Case.Unsupported != "" || !strings.EqualFold(step.Graph.Nodes[0].Operator.Name, f.Nodes[0].Op) {
		step.Case.Op = f.Nodes[0].Op
		return step, nil
	}
	node := step.Graph.Nodes[0]
	c := *node.Call.Case
	c.Name, c.Inputs, c.Outputs = step.Case.Name, slices.Clone(c.Inputs), slices.Clone(c.Outputs)
	for i, t := range c.Inputs {
		c.Inputs[i].Data = step.Case.Tensor(node.Tensors[t.Name].Tensor).Data
	}
	for _, expected := range step.Case.Outputs {
		for i, t := range c.Outputs {
			if node.Tensors[t.Name] == step.Graph.Results[expected.Name] {
				c.Outputs[i].Data, c.Outputs[i].Tolerance = expected.Data, expected.Tolerance
			}
		}
	}
	call, faults := node.Operator.Bind(&c)
	if call == nil {
		return nil, refusalOf(node.Operator, faults)
	}
	return call, nil
}

// Use is one of a graph's distinct calls.
type Use struct {
	// Node is the first that makes it, and Count how many do.
	op.Node
	Count int
}

// Distinct lists a graph's calls in the order of their first use. Each is a case that can run by itself, named after the step.
func Distinct(name string, nodes []op.Node) (uses []Use) {
	for i, alike := range lists.GroupBy(nodes, func(n op.Node) *op.Call { return n.Call }) {
		use := Use{alike[0], len(alike)}
		call, c := *use.Call, *use.Call.Case
		c.Name, call.Case, use.Call = fmt.Sprintf("%s-%d", name, i+1), &c, &call
		uses = append(uses, use)
	}
	return uses
}

// UpdatedInPlace gives, for each output of a step that its operator updates in place, the input whose buffer it can have.
func UpdatedInPlace(step *op.Call) map[string]string {
	written, outputs := map[program.Place]string{}, map[string]string{}
	for _, node := range step.Graph.Nodes {
		for _, p := range node.Operator.Outputs {
			if from, to := node.Call.Case.Tensor(p.InPlaceOf), node.Call.Case.Tensor(p.Name); from != nil && to != nil && slices.Equal(from.Shape, to.Shape) {
				written[node.Tensors[p.Name]] = node.Tensors[p.InPlaceOf].Tensor
			}
		}
	}
	for name, place := range step.Graph.Results {
		if input, ok := written[place]; ok {
			outputs[name] = input
		}
	}
	return outputs
}
