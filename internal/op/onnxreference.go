package op

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
)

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
	// HasTolerance says that the manifest gives one.
	HasTolerance bool
}

// toleranceAgainstCPU stands in where a manifest gives none, since a CPU's library and a
// GPU's round differently. It is too tight for operands that are cut to float16 or tf32.
func toleranceAgainstCPU(c *casefile.Case) casefile.Tolerance {
	if slices.ContainsFunc(c.Outputs, func(t casefile.Tensor) bool { return t.DType == tensor.Float16 }) {
		return casefile.Tolerance{Abs: 1e-4, Rel: 2e-3}
	}
	return casefile.Tolerance{Abs: 1e-5, Rel: 1e-4}
}
