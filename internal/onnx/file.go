package onnx

import (
	"cmp"
	"fmt"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// File is a model's main graph, or one inside a node, which has no Opsets. It says where large tensors lie, and does not hold them.
type File struct {
	// Opsets has the version of each domain.
	Opsets       map[string]int
	Nodes        []Node
	Initializers []Tensor
	// Values are the types that the file declares for the tensors between nodes.
	Inputs, Outputs, Values []Value
}

// Node is one use of an operator. An input or output that is left out has an empty name.
type Node struct {
	Name, Domain, Op string
	Inputs, Outputs  []string
	Attrs            []Attr
}

// Attr is a node's attribute. One of a kind that is not read, such as a list of graphs, has only its Name.
type Attr struct {
	Name   string
	Value  formula.Value
	Float  bool
	Tensor *Tensor
	Graph  *File
}

// Value is a tensor's declared type and shape.
type Value struct {
	Name  string
	DType tensor.DType
	// Lacking names its type, if that is none of wgslbench's.
	Lacking string
	// Dims is nil if even the rank is not declared.
	Dims []Dim
}

// Dim is a dimension. A free one has a Size of -1, and usually a name.
type Dim struct {
	Size int
	Name string
}

// Tensor is a tensor with its contents.
type Tensor struct {
	Name    string
	DType   tensor.DType
	Lacking string // as in Value
	Shape   tensor.Shape
	// Data is of kind Values or File. It is nil for a tensor whose data file is absent.
	Data *gen.Spec
}

// Bytes is the packed size.
func (t *Tensor) Bytes() int { return t.DType.Bytes(t.Shape.Count()) }

// Attr finds an attribute, or returns the zero Attr.
func (n *Node) Attr(name string) Attr {
	a, _ := lists.Find(n.Attrs, func(a Attr) bool { return a.Name == name })
	return a
}

// Standard reports whether the node's operator is one of ONNX's own.
func (n *Node) Standard() bool { return n.Domain == op.ONNXDomain }

func domainOf(name string) string { return cmp.Or(name, op.ONNXDomain) }

// elementType gives the type of an ONNX code, or else a name for it.
func elementType(code int) (t tensor.DType, lacking string) {
	if t, ok := tensor.FromONNX(code); ok {
		return t, ""
	}
	names := map[int]string{0: "undefined", 8: "string", 14: "complex64", 15: "complex128", 16: "bfloat16", 17: "float8e4m3fn", 19: "float8e5m2"}
	return 0, cmp.Or(names[code], fmt.Sprintf("ONNX type %d", code))
}
