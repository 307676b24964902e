// Package graph turns an ONNX model into calls. It works out shapes and constants in Go, by the operators' own
// references; makes views of what only reshapes; fuses nodes as manifests define; and plans the memory of a step.
// It knows by name only the nodes that need no kernel. Every other operator comes from the library.
package graph

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// ModelOp stands in a model's case where others have their operator.
const ModelOp = "Model"

// Request is one step of a model.
type Request struct {
	Name    string
	File    *onnx.File
	Library *library.Library
	// Step sizes a decoder, and Dims gives any free size or scalar input a value. Data, if set, takes the place of both.
	Step *Step
	Dims map[string]int
	Data *DataSet
	// MayShorten lets a step be halved until the model has positions for it.
	MayShorten bool
}

// DataSet is a model's inputs and expected outputs, in its order.
type DataSet struct {
	Inputs, Outputs []onnx.Tensor
	Tolerance       casefile.Tolerance
}

type builder struct {
	Request
	sizing
	values   map[string]*value
	declared map[string]*onnx.Value
	// feeds are the inputs that a step is given.
	feeds []*onnx.Value
	// sources are the tensors that no call writes: inputs, weights, and what Go worked out.
	sources map[string]*casefile.Tensor
	// flat is the model with the branch that each If takes in its place.
	flat  onnx.File
	names names

	call      *op.Call
	model     *op.Model
	operators map[string]operators
	// calls has each distinct call, so that it is bound once.
	calls   map[boundCase]*op.Call
	folder  folder
	weights weightMaker
	lacks   lacks
	// reached is where the work has got to, and so where it met any fault.
	reached site
}

// site is a node with its inputs, or an output of the model.
type site struct {
	name    string
	tensors []*value
}

// isSameFault reports whether two sizings of a model failed for one reason: in an attribute of one node, or there on the same shapes.
func isSameFault(a, b site, err error) bool {
	faults := faultsOf(err)
	inAttrs := len(faults) > 0 && len(lists.Except(faults, op.Fault.InAttr)) == 0
	sameShape := func(x, y *value) bool { return x == nil || y == nil || slices.Equal(x.shape, y.shape) }
	return a.name == b.name && (inAttrs || slices.EqualFunc(a.tensors, b.tensors, sameShape))
}

// Build makes the call of a model's step. If the library lacks some of its nodes, or a free size has no value,
// the case is unsupported, and the graph has the calls that could be made. The case's notes say what was assumed.
func Build(r Request) (*op.Call, error) {
	nodes, err := inOrder(r.File, false)
	if err != nil {
		return nil, err
	}
	call, err := buildSized(r, nodes)
	for err != nil && r.MayShorten && r.Step.Total > 1 {
		r.Step = &Step{New: min(r.Step.New, r.Step.Total/2), Total: r.Step.Total / 2}
		if call, _ := buildSized(r, nodes); call != nil {
			call.Graph.Shortened = fmt.Sprintf("taking --step %d:%d instead, since a longer one fails: %v", r.Step.New, r.Step.Total, err)
			return call, nil
		}
	}
	return call, err
}

// buildSized takes the first sizing that suits the model. If none does, and the
// fault changes with the sizes that were guessed, the model may be valid for others.
func buildSized(r Request, nodes []*onnx.Node) (*op.Call, error) {
	var first error
	var firstSite site
	dependsOnSizes := false
	sizings := r.sizings()
	for _, s := range sizings {
		b := newBuilder(r, s)
		call, err := b.build(nodes)
		if err == nil {
			return call, nil
		}
		if first == nil {
			first, firstSite = err, b.reached
		}
		dependsOnSizes = dependsOnSizes || !isSameFault(firstSite, b.reached, err)
	}
	if r.Step != nil || !dependsOnSizes {
		return nil, first
	}
	call := newBuilder(r, sizings[0]).call
	call.Case.Unsupported = fmt.Sprintf("none of the usual sizes suits it, so give others with --dim NAME=N; with %s, %v", sizings[0].assumedText(), first)
	return call, nil
}

func newBuilder(r Request, s sizing) *builder {
	model := &op.Model{Constant: map[string]bool{}}
	return &builder{
		Request: r, sizing: sizing{maps.Clone(s.dims), maps.Clone(s.assumed)},
		values: map[string]*value{}, declared: map[string]*onnx.Value{}, sources: map[string]*casefile.Tensor{},
		flat:  onnx.File{Opsets: r.File.Opsets, Inputs: r.File.Inputs, Outputs: r.File.Outputs, Values: r.File.Values},
		names: namesIn(r.File),
		call:  &op.Call{Case: &casefile.Case{Op: ModelOp, Name: r.Name}, Graph: &op.Graph{Results: map[string]program.Place{}, Model: model}},
		model: model, operators: map[string]operators{}, calls: map[boundCase]*op.Call{},
	}
}

func (b *builder) build(nodes []*onnx.Node) (*op.Call, error) {
	for _, list := range [][]onnx.Value{b.File.Values, b.File.Outputs} {
		for i := range list {
			b.declared[list[i].Name] = &list[i]
		}
	}
	for _, t := range b.File.Initializers {
		b.addInitializer(t)
	}
	if err := b.addInputs(); err != nil {
		return nil, err
	}
	if err := b.addNodes(nodes, nil); err != nil {
		return nil, err
	}
	if err := b.addOutputs(); err != nil {
		return nil, err
	}
	b.finish()
	return b.call, nil
}

// finish lists the sources that the calls read, and says what the case is.
func (b *builder) finish() {
	g, c := b.call.Graph, b.call.Case
	read := map[string]bool{}
	use := func(name string) {
		if t := b.source(name); t != nil && !read[t.Name] {
			b.weights.fill(t, nil, "")
			read[t.Name], c.Inputs = true, append(c.Inputs, *t)
		}
	}
	for _, node := range g.Nodes {
		for _, name := range node.Reads() {
			use(name)
		}
	}
	for _, t := range c.Outputs {
		use(g.Results[t.Name].Tensor)
	}
	b.describeForPeer()
	maps.DeleteFunc(b.model.Constant, func(name string, constant bool) bool { return !constant || !read[name] })
	for name := range b.weights.generated {
		if b.model.Constant[name] {
			b.model.Generated++
		}
	}
	c.Attrs = b.scope()
	if IsDecoder(b.File) {
		tokens, _ := lookUp(b.dims, newTokenNames)
		b.model.Tokens = max(b.dims[batchSize], 1) * tokens
	}
	if len(b.assumed) > 0 {
		c.Notes = fmt.Sprintf("taking %s; give others with --dim NAME=N", b.assumedText())
	}
	c.Unsupported = b.lacks.text(b.openSizes())
	countWork(b.call)
}
