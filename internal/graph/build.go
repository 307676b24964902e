// Package graph turns an ONNX model into calls. It works out shapes in Go, makes views of what
// only reshapes, fuses nodes as manifests define, and plans the memory of a step. It knows
// shape arithmetic and views by name; every other operator comes from the library.
package graph

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// ModelOp stands in a model's case where others have their operator.
const ModelOp = "Model"

// Request is one step of a model.
type Request struct {
	Name    string
	File    *onnx.File
	Library *library.Library
	// Step sizes a decoder, and Dims any free size. Data, if set, takes the place of both.
	Step *Step
	Dims map[string]int
	Data *DataSet
	// MayShorten halves a step until the model has positions for it. The case's notes then say so.
	MayShorten bool
}

// DataSet is a model's inputs and expected outputs, in its order.
type DataSet struct {
	Inputs, Outputs []onnx.Tensor
	Tolerance       casefile.Tolerance
}

// value is what is known of a tensor before anything runs.
type value struct {
	dtype tensor.DType
	shape tensor.Shape
	// root is the tensor whose bytes it has: itself, unless it is a view.
	root string
	// numbers are its elements, if Go has them.
	numbers []float64
	// unsized is set for an input that still has a free size.
	unsized *onnx.Value
	// opaque marks a tensor of unknown type or shape. Lacking names the type if that is the cause.
	opaque  bool
	lacking string
	// ofShapes marks an opaque tensor that Go would have worked out, had it known the shapes.
	ofShapes bool
}

func (v *value) known() bool { return v.numbers != nil }

type builder struct {
	Request
	dims     map[string]int
	values   map[string]*value
	declared map[string]*onnx.Value
	// sources are the tensors that no call writes: inputs, weights, and what Go worked out.
	sources map[string]*casefile.Tensor
	call    *op.Call
	model   *op.Model
	// calls has each distinct call, so that it is bound once.
	calls   map[string]*op.Call
	weights weightMaker
	lacking map[string]int
	// folded counts the elements that Go has worked out.
	folded int
}

// Build makes the call of a model's step. If the library lacks some of its nodes,
// the case is unsupported, and the graph has the calls that could be made.
func Build(r Request) (*op.Call, error) {
	nodes, err := inOrder(r.File)
	if err != nil {
		return nil, err
	}
	call, err := buildSized(r, nodes)
	for err != nil && r.MayShorten && r.Step.Total > 1 {
		r.Step = &Step{New: min(r.Step.New, r.Step.Total/2), Total: r.Step.Total / 2}
		if call, _ := buildSized(r, nodes); call != nil {
			call.Case.Notes = fmt.Sprintf("taking --step %d:%d instead, since a longer one fails: %v", r.Step.New, r.Step.Total, err)
			return call, nil
		}
	}
	return call, err
}

func buildSized(r Request, nodes []*onnx.Node) (*op.Call, error) {
	var first error
	for _, dims := range r.sizings() {
		call, err := build(r, nodes, dims)
		if err == nil {
			return call, nil
		} else if first == nil {
			first = err
		}
	}
	return nil, first
}

func build(r Request, nodes []*onnx.Node, dims map[string]int) (*op.Call, error) {
	model := &op.Model{Constant: map[string]bool{}}
	b := &builder{
		Request: r, dims: dims, values: map[string]*value{}, declared: map[string]*onnx.Value{}, sources: map[string]*casefile.Tensor{},
		calls: map[string]*op.Call{}, lacking: map[string]int{}, model: model,
		call: &op.Call{Case: &casefile.Case{Op: ModelOp, Name: r.Name}, Graph: &op.Graph{Results: map[string]op.Place{}, Model: model}},
	}
	for _, list := range [][]onnx.Value{r.File.Values, r.File.Outputs} {
		for i := range list {
			b.declared[list[i].Name] = &list[i]
		}
	}
	for _, t := range r.File.Initializers {
		b.addConstant(t.Name, t)
	}
	if err := b.addInputs(); err != nil {
		return nil, err
	}
	for _, n := range nodes {
		if err := b.addNode(n); err != nil {
			return nil, fmt.Errorf("node %s: %w", describe(n), err)
		}
	}
	if err := b.addOutputs(); err != nil {
		return nil, err
	}
	b.finish()
	return b.call, nil
}

// describe names a node for a message.
func describe(n *onnx.Node) string { return fmt.Sprintf("%s (%s)", nameOf(n), n.Op) }

// nameOf gives a node without a name that of its first output.
func nameOf(n *onnx.Node) string {
	if n.Name == "" && len(n.Outputs) > 0 {
		return n.Outputs[0]
	}
	return n.Name
}

func (b *builder) addConstant(name string, t onnx.Tensor) {
	if t.Lacking != "" {
		b.values[name] = &value{opaque: true, lacking: t.Lacking}
		return
	}
	b.addSource(casefile.Tensor{Name: name, DType: t.DType, Shape: t.Shape, Data: t.Data}, true)
}

func (b *builder) addSource(t casefile.Tensor, constant bool) {
	b.sources[t.Name], b.model.Constant[t.Name] = &t, constant
	b.values[t.Name] = &value{dtype: t.DType, shape: t.Shape, root: t.Name, numbers: numbersOf(&t, constant)}
}

// finish lists the sources that the calls read, and counts the step's least work.
func (b *builder) finish() {
	g, c := b.call.Graph, b.call.Case
	read := map[string]bool{}
	use := func(place op.Place) {
		if t := b.source(place.Tensor); t != nil && !read[t.Name] {
			b.weights.fill(t, nil, "")
			read[t.Name], c.Inputs = true, append(c.Inputs, *t)
		}
	}
	for _, node := range g.Nodes {
		for _, t := range node.Call.Case.Inputs {
			use(node.Tensors[t.Name])
		}
	}
	for _, t := range c.Outputs {
		use(g.Results[t.Name])
	}
	maps.DeleteFunc(b.model.Constant, func(name string, constant bool) bool { return !constant || !read[name] })
	for name := range b.weights.generated {
		if b.model.Constant[name] {
			b.model.Generated++
		}
	}
	for i := 0; i < len(c.Outputs) && b.model.Generated > 0; i++ {
		c.Outputs[i].Data = nil // they were computed from the real weights
	}
	c.Attrs = formula.Scope{}
	for name, size := range b.dims {
		c.Attrs[name] = formula.Num(size)
	}
	if IsDecoder(b.File) {
		b.model.Tokens = max(b.dims[batchSize], 1) * b.dims[newTokens]
	}
	b.describeForPeer()
	c.Unsupported = lackingText(b.lacking)
	countWork(b.call)
}

// countWork leaves out the tensors between nodes, which a perfect kernel would never store.
func countWork(call *op.Call) {
	outer, matrixFlops := map[string]bool{}, 0.0
	for _, t := range call.Case.Inputs {
		outer[t.Name] = true
	}
	for _, place := range call.Graph.Results {
		outer[place.Tensor] = true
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
			for _, t := range node.Call.Case.Outputs {
				constant[node.Tensors[t.Name].Tensor] = true
			}
		}
	}
	return constant
}

func readsOnly(node op.Node, tensors map[string]bool) bool {
	return !slices.ContainsFunc(node.Call.Case.Inputs, func(t casefile.Tensor) bool { return !tensors[node.Tensors[t.Name].Tensor] })
}
