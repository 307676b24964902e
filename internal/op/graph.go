package op

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
)

// Graph is a call that is made of other calls: a fused operator, or a step of a model.
// Its tensors are the inputs of its case, and those that its nodes write.
type Graph struct {
	// Nodes are in an order in which they can run.
	Nodes []Node
	// Results says where each of the case's outputs lies.
	Results map[string]program.Place
	// Model is nil for a fused operator.
	Model *Model
	// Shortened says why a decoder's step is shorter than the one that was asked for, if it is.
	Shortened string `json:"-"`
}

// Node is one call of a graph. Nodes that make the same call may share it.
type Node struct {
	Name     string
	Operator *Operator
	Call     *Call
	// Tensors has the place of each of the call's inputs and outputs.
	Tensors map[string]program.Place
	// Replaces names the nodes of a model that a fused node stands for.
	Replaces []string
}

// Reads names the graph's tensors that the node has as inputs.
func (n *Node) Reads() []string { return lists.Map(n.Call.Case.Inputs, n.nameInGraph) }

// Writes names those that it has as outputs.
func (n *Node) Writes() []string { return lists.Map(n.Call.Case.Outputs, n.nameInGraph) }

func (n *Node) nameInGraph(t casefile.Tensor) string { return n.Tensors[t.Name].Tensor }

// ResultTensors is the set of the tensors in which the outputs lie.
func (g *Graph) ResultTensors() map[string]bool {
	tensors := map[string]bool{}
	for _, place := range g.Results {
		tensors[place.Tensor] = true
	}
	return tensors
}

// Model is what a model's step has besides its calls.
type Model struct {
	// Tokens is the number of new tokens in all batches, or 0 if the model is no decoder.
	Tokens int
	// Constant marks the inputs of the case that are the same at every step: the weights.
	Constant map[string]bool
	// Generated counts the weights that were made up, because their data files are absent.
	Generated int
	// Feeds are the model's own inputs, in its order, those that only shapes depend on too.
	Feeds []casefile.Tensor
	// Encode writes the model for another runtime. The weights that it leaves out, each
	// in a file of the weight's own name, are the constant inputs whose values are not listed.
	Encode func() []byte

	// Recording, if set, is all that there is of the step, which then has no nodes. Folder has its files.
	Recording *recording.Recording
	Folder    string
}

// IsModel reports whether the call is a step of a model or of a page, which no operator's variants run.
func (c *Call) IsModel() bool { return c.Graph != nil && c.Graph.Model != nil }

// Recording is nil unless the call is one.
func (c *Call) Recording() *recording.Recording {
	if !c.IsModel() {
		return nil
	}
	return c.Graph.Model.Recording
}

// ParamAt finds the parameter that has a place in an ONNX node.
func ParamAt(params []Param, position int) (Param, bool) {
	if i := slices.Index(Positions(params), position); i >= 0 {
		return params[i], true
	}
	return Param{}, false
}
