// Package onnx reads and writes ONNX models, and turns a case into one for ONNX Runtime Web to run.
package onnx

import (
	"cmp"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Variant is the name of the peer's entries.
const Variant = "ort-web"

// CaseModel is a model that computes a case's outputs from its inputs.
type CaseModel struct {
	Graph []byte `json:"graph"`
	// Files are external data that no tensor of the case holds, by their paths.
	Files   map[string][]byte `json:"files,omitempty"`
	Inputs  []Port            `json:"inputs"`
	Outputs []Port            `json:"outputs"`
	// Weights are the inputs that are initializers. Each is an external data file of its Name.
	Weights []Port `json:"weights,omitempty"`
}

// Port joins a tensor of the model to one of the case.
type Port struct {
	Name   string `json:"name"`
	Tensor string `json:"tensor"`
	// Widen says that the model takes the case's integers as int64.
	Widen bool `json:"widen,omitempty"`
	// OnCPU says that the runtime wants the input there, and would otherwise copy it back from the GPU.
	OnCPU bool `json:"onCPU,omitempty"`
	// InPlaceOf names the case's input whose buffer an output updates.
	InPlaceOf string `json:"inPlaceOf,omitempty"`
}

// ModelOf makes the model of a case: one node, or the file that the operator has as its reference.
func ModelOf(o *op.Operator, c *casefile.Case) *CaseModel {
	node, opset := Node{Domain: o.Domain, Op: o.Name}, 0
	if r := o.ONNX; r != nil && r.Graph != nil {
		return &CaseModel{Graph: r.Graph, Files: r.Files, Inputs: portsInOrder(c, o.Inputs, r.Inputs), Outputs: portsInOrder(c, o.Outputs, r.Outputs)}
	} else if r != nil {
		node.Domain, node.Op = op.SplitName(r.Name)
		node.Domain, opset = domainOf(node.Domain), r.Opset
	}
	w := nodeWriter{c: c, node: node, file: File{Opsets: map[string]int{op.ONNXDomain: usualOpset}}}
	w.file.Opsets[node.Domain] = cmp.Or(opset, node.usualVersion())
	for i, position := range op.Positions(o.Inputs) {
		w.addInput(o.Inputs[i], position)
	}
	for i, position := range op.Positions(o.Outputs) {
		w.addOutput(o.Outputs[i], position)
	}
	for _, a := range o.Attrs {
		// A defined operator's defaults need not be ONNX's.
		if value, given := c.Attrs[a.Name]; given && (o.ONNX != nil || a.Input > 0 || !value.Equal(a.Default)) {
			w.addAttr(a, value)
		}
	}
	w.file.Nodes = []Node{w.node}
	w.Graph = w.file.Encode()
	return &w.CaseModel
}

func portsInOrder(c *casefile.Case, params []op.Param, declared []casefile.Tensor) (ports []Port) {
	for i, p := range params {
		if t := c.Tensor(p.Name); t != nil {
			widen := declared[i].DType == tensor.Int64 && t.DType != tensor.Int64 && !t.DType.IsFloat()
			ports = append(ports, Port{Name: declared[i].Name, Tensor: t.Name, Widen: widen})
		}
	}
	return ports
}

// usualOpset is the version of ai.onnx that nodes get. The runtime's GPU kernels follow new ones late:
// several, such as Elu's, end at 21.
const usualOpset = 21

// laterOperators gives the first version of those that are newer than usualOpset.
var laterOperators = map[string]int{"Attention": 23, "RMSNormalization": 23, "RotaryEmbedding": 23, "Swish": 24, "TensorScatter": 24}

func (n *Node) usualVersion() int {
	if !n.Standard() {
		return 1
	}
	return max(usualOpset, laterOperators[n.Op])
}

// nodeWriter holds a one-node model while it is made.
type nodeWriter struct {
	CaseModel
	c    *casefile.Case
	node Node
	file File
}

// place puts a name at a position of a node's inputs or outputs. Those that are left out before it have none.
func place(names []string, position int, name string) []string {
	names = append(names, make([]string, max(position+1-len(names), 0))...)
	names[position] = name
	return names
}

func (w *nodeWriter) addInput(p op.Param, position int) {
	t := w.c.Tensor(p.Name)
	if t == nil {
		return
	}
	port, dtype := Port{Name: t.Name, Tensor: t.Name, Widen: p.Index && t.DType != tensor.Int64, OnCPU: p.OnCPU}, t.DType
	if port.Widen {
		dtype = tensor.Int64
	}
	w.node.Inputs = place(w.node.Inputs, position, t.Name)
	if p.Weight && t.Count() > 0 {
		w.Weights, w.file.Initializers = append(w.Weights, port), append(w.file.Initializers, Tensor{Name: t.Name, DType: dtype, Shape: t.Shape})
	} else {
		w.Inputs, w.file.Inputs = append(w.Inputs, port), append(w.file.Inputs, declare(t.Name, dtype, t.Shape))
	}
}

func (w *nodeWriter) addOutput(p op.Param, position int) {
	t := w.c.Tensor(p.Name)
	if t == nil {
		return
	}
	port := Port{Name: t.Name, Tensor: t.Name}
	if input := w.c.Tensor(p.InPlaceOf); input != nil && slices.Equal(input.Shape, t.Shape) {
		port.InPlaceOf = input.Name
	}
	w.node.Outputs = place(w.node.Outputs, position, t.Name)
	w.Outputs, w.file.Outputs = append(w.Outputs, port), append(w.file.Outputs, declare(t.Name, t.DType, t.Shape))
}

func (w *nodeWriter) addAttr(a op.Attr, value formula.Value) {
	items := value.AsList()
	if a.Input == 0 {
		fractional := slices.ContainsFunc(items, func(v formula.Value) bool { return v.Num != math.Trunc(v.Num) })
		w.node.Attrs = append(w.node.Attrs, Attr{Name: a.Name, Value: value, Float: a.Type.IsFloat() || fractional})
		return
	}
	t := Tensor{Name: a.Name, DType: tensor.Int64}
	if a.Type.IsFloat() {
		t.DType = tensor.Float32
	}
	if value.Kind == formula.List {
		t.Shape = tensor.Shape{len(items)}
	}
	t.Data = gen.Listed(t.DType, len(items), func(i int) uint64 { return t.DType.Encode(items[i].Num) })
	w.file.Initializers = append(w.file.Initializers, t)
	w.node.Inputs = place(w.node.Inputs, a.Input, a.Name)
}

func declare(name string, dtype tensor.DType, shape tensor.Shape) Value {
	v := Value{Name: name, DType: dtype, Dims: []Dim{}}
	for _, size := range shape {
		v.Dims = append(v.Dims, Dim{Size: size})
	}
	return v
}
