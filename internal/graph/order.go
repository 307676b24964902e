package graph

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/onnx"
)

// inOrder puts each node after those that it reads from. ONNX asks for that order, and
// a file that has it keeps it, but some tools append nodes wherever they like.
// A branch may also read the tensors of the graphs around it.
func inOrder(f *onnx.File, isBranch bool) ([]*onnx.Node, error) {
	given, writer := map[string]bool{"": true}, map[string]int{}
	for _, t := range f.Initializers {
		given[t.Name] = true
	}
	for _, v := range f.Inputs {
		given[v.Name] = true
	}
	reads := make([][]string, len(f.Nodes))
	for i := range f.Nodes {
		reads[i] = readBy(&f.Nodes[i])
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
			state[i] = entered
			if nextInput[i] == len(reads[i]) {
				state[i], ordered, path = done, append(ordered, n), path[:len(path)-1]
				continue
			}
			name := reads[i][nextInput[i]]
			nextInput[i]++
			switch from, written := writer[name]; {
			case given[name], isBranch && !written:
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

// readBy lists a node's inputs, and the tensors that the graphs inside it take from outside.
func readBy(n *onnx.Node) []string {
	reads := slices.Clip(n.Inputs)
	for _, a := range n.Attrs {
		if a.Graph == nil {
			continue
		}
		var inside []string
		for i := range a.Graph.Nodes {
			inside = append(inside, readBy(&a.Graph.Nodes[i])...)
		}
		for _, v := range a.Graph.Outputs {
			inside = append(inside, v.Name)
		}
		own := namesIn(a.Graph)
		reads = append(reads, slices.DeleteFunc(inside, func(name string) bool { return own[name] })...)
	}
	return reads
}
