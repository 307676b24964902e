package graph

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// Limits on what is worked out in Go. Beyond them a node is a call like any other. Shapes have
// a budget of their own, since they can be had in no other way, and a few large masks would use it up.
const (
	mostFolded    = 1 << 20
	mostOfAShape  = 1 << 10
	workOnTensors = 1 << 24
	workOnShapes  = 1 << 26
)

// folder works out calls whose inputs are known.
type folder struct {
	tensorWork, shapeWork int
	// done has the results so far. Each layer of a model may ask for the same part of a mask.
	done map[foldKey]map[string]value
}

type foldKey struct {
	call *op.Call
	// inputs names the roots of its tensors.
	inputs string
}

// afford reports whether a result of so many elements, each of so many terms, is within the limits, and if so counts it.
func (f *folder) afford(elements, terms int) bool {
	spent, budget := &f.tensorWork, workOnTensors
	if elements <= mostOfAShape {
		spent, budget = &f.shapeWork, workOnShapes
	}
	if elements > mostFolded || terms > budget || *spent+elements*max(terms, 1) > budget {
		return false
	}
	*spent += elements * max(terms, 1)
	return true
}

// evaluateInGo reports whether it could give a node's outputs without a call.
func (b *builder) evaluateInGo(n *onnx.Node, own ownNode, builtin *op.Operator, inputs []*value) (done bool, err error) {
	switch {
	case own != nil:
		return b.evaluateOwn(n, own, inputs)
	case builtin == nil || slices.ContainsFunc(inputs, isUnknown):
		return false, nil
	}
	call, err := b.bind(n, builtin, inputs)
	if err != nil || call.Reference == nil || call.Case.Unsupported != "" && !call.LacksOnlyKernel {
		return false, nil // making the call says why, unless a user's operator takes it
	}
	if err := checkIndices(call, inputs); err != nil {
		return false, err
	}
	outputs, ok := b.folder.fold(call, builtin, inputs, func(name string) string { return outputName(n, builtin, name) })
	if !ok {
		return false, nil
	}
	for position, name := range n.Outputs {
		param, _ := op.ParamAt(builtin.Outputs, position)
		v, made := outputs[param.Name]
		if name != "" && !made {
			return false, lacksOutput(position)
		}
		if v.root == "" {
			v.root = name
		}
		if name != "" {
			b.values[name] = &v
		}
	}
	return true, nil
}

// outputName is what a node calls an output of its operator, or "".
func outputName(n *onnx.Node, o *op.Operator, param string) string {
	position := op.Positions(o.Outputs)[slices.Index(op.Names(o.Outputs), param)]
	if position >= len(n.Outputs) {
		return ""
	}
	return n.Outputs[position]
}

// isWorkOfTheStep tells the arithmetic on a step's inputs, which must be timed, from that on its lengths and positions.
func isWorkOfTheStep(call *op.Call, inputs []*value) bool {
	for _, v := range inputs {
		if v != nil && v.origin == ofInputs && !isIndex(v.dtype) && v.shape.Count() > 1 {
			return true
		}
	}
	output := call.Case.Outputs[0]
	return latest(inputs) == ofInputs && !isIndex(output.DType) && output.Count() > 1
}

// fold gives a call's outputs by their names in the operator, from its reference.
func (f *folder) fold(call *op.Call, o *op.Operator, inputs []*value, rootOf func(output string) string) (map[string]value, bool) {
	if isWorkOfTheStep(call, inputs) {
		return nil, false
	}
	key, readers := foldKey{call: call}, map[string]*gen.Reader{}
	for position, v := range inputs {
		if param, isTensor := op.ParamAt(o.Inputs, position); isTensor && v != nil {
			key.inputs += v.root + "\x00"
			readers[param.Name] = v.reader()
		}
	}
	if outputs, ok := f.done[key]; ok {
		return outputs, true
	}
	elements := lists.Sum(call.Case.Outputs, func(t casefile.Tensor) int { return t.Count() })
	if !f.afford(elements, call.Terms) {
		return nil, false
	}
	outputs := map[string]value{}
	for _, t := range call.Case.Outputs {
		element := call.Reference(func(name string) *gen.Reader { return readers[name] }, t.Name)
		data := gen.Listed(t.DType, t.Count(), func(i int) uint64 { return element(i).Bits(t.DType) })
		outputs[t.Name] = value{dtype: t.DType, shape: t.Shape, root: rootOf(t.Name), data: data, origin: latest(inputs)}
	}
	if f.done == nil {
		f.done = map[foldKey]map[string]value{}
	}
	f.done[key] = outputs
	return outputs, true
}
