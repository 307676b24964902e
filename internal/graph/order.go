package graph

import (
	"fmt"

	"example.com/wgslbench/internal/onnx"
)

// inOrder puts each node after those that it reads from. ONNX asks for that order, and
// a file that has it keeps it, but some tools append nodes wherever they like.
func inOrder(f *onnx.File) ([]*onnx.Node, error) {
	given, writer := map[string]bool{"": true}, map[string]int{}
	for _, t := range f.Initializers {
		given[t.Name] = true
	}
	for _, v := range f.Inputs {
		given[v.Name] = true
	}
	for i := range f.Nodes {
		for _, name := range f.Nodes[i].Outputs {
			if _, twice := writer[name]; name != "" && (twice || given[name]) {
				return nil, fmt.Errorf("node %s writes %s, which exists already", describe(&f.Nodes[i]), name)
			}
			writer[name] = i
		}
	}
	const entered, done = 1, 2
	state, nextInput := make([]int, len(f.Nodes)), make([]int, len(f.Nodes))
	var ordered []*onnx.Node
	for start := range f.Nodes {
		for path := []int{start}; len(path) > 0 && state[start] != done; {
			i := path[len(path)-1]
			n := &f.Nodes[i]
			if state[i] = entered; nextInput[i] == len(n.Inputs) {
				state[i], ordered, path = done, append(ordered, n), path[:len(path)-1]
				continue
			}
			name := n.Inputs[nextInput[i]]
			nextInput[i]++
			switch from, written := writer[name]; {
			case given[name]:
			case !written:
				return nil, fmt.Errorf("node %s reads %s, which nothing gives", describe(n), name)
			case state[from] == entered:
				return nil, fmt.Errorf("the graph has a cycle: node %s reads %s, which depends on that node itself", describe(n), name)
			case state[from] != done:
				path = append(path, from)
			}
		}
	}
	return ordered, nil
}
