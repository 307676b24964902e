package op

import "example.com/wgslbench/internal/cases/casefile"

// ONNXReference says that ONNX Runtime computes what a defined operator's outputs should be.
// The operator's inputs and outputs map to the reference's in order.
type ONNXReference struct {
	// Name is as the manifest spells it: an operator with its domain, or the path of a model.
	Name string
	// Opset is the version of the operator, or 0 for the usual one.
	Opset int
	// Graph is the model, if Name is a path, and Files are its external data by their paths.
	Graph []byte
	Files map[string][]byte
	// Inputs and Outputs have the names and types that such a model declares.
	Inputs, Outputs []casefile.Tensor
}
