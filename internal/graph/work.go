package graph

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/op"
)

// countWork leaves out the tensors between nodes, which a perfect kernel would never store.
func countWork(call *op.Call) {
	outer, matrixFlops := call.Graph.ResultTensors(), 0.0
	for _, t := range call.Case.Inputs {
		outer[t.Name] = true
	}
	constant := constants(call.Graph.Nodes, call.Graph.Model.Constant)
	for _, node := range call.Graph.Nodes {
		if readsOnly(node, constant) {
			continue
		}
		bytes := node.Call.Bytes
		for _, t := range slices.Concat(node.Call.Case.Inputs, node.Call.Case.Outputs) {
			if name := node.Tensors[t.Name].Tensor; !outer[name] && !constant[name] {
				bytes -= float64(t.Bytes())
			}
		}
		call.Bytes, call.Flops = call.Bytes+max(bytes, 0), call.Flops+node.Call.Flops
		if node.Call.MatrixUnits {
			matrixFlops += node.Call.Flops
		}
	}
	call.MatrixUnits = 2*matrixFlops > call.Flops
}

// constants adds to a model's weights the tensors that its nodes make of weights alone.
func constants(nodes []op.Node, weights map[string]bool) map[string]bool {
	constant := maps.Clone(weights)
	for _, node := range nodes {
		if readsOnly(node, constant) {
			for _, name := range node.Writes() {
				constant[name] = true
			}
		}
	}
	return constant
}

func readsOnly(node op.Node, tensors map[string]bool) bool {
	return !slices.ContainsFunc(node.Reads(), func(name string) bool { return !tensors[name] })
}
