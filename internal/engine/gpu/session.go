package gpu

import (
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
)

// SessionModel is an ONNX model for ONNX Runtime Web.
type SessionModel struct {
	Graph    []byte
	Files    []DataFile
	Provider Provider
}

// Provider says where a model's nodes run.
type Provider int

// The providers.
const (
	GPUOnly   Provider = iota // a model with a node that has no GPU kernel is refused
	PreferGPU                 // such a node, as for a whole model's shapes, runs on the CPU
	CPU
)

// DataFile is external data of a model, under the path by which the graph names it. Its
// contents are the first Size bytes of a Buffer, or else Bytes.
type DataFile struct {
	Path   string
	Buffer Buffer
	Size   int
	Bytes  []byte
}

// Session is a model that ONNX Runtime Web has loaded.
type Session interface {
	// Record runs the model once on the GPU. One buffer may be both an input and an output.
	Record(inputs, outputs []Tensor) (Recording, error)
	// Compute runs a model of the CPU provider, from the inputs' buffers into those of the outputs.
	Compute(inputs, outputs []Tensor) error
	// Close frees the model. Its recordings can no longer be run.
	Close()
}

// Recording is the GPU's work in one run of a model.
type Recording struct {
	program.Program
	// Buffers are those that its commands name. They stay the runtime's.
	Buffers map[string]Buffer
	// Uploads counts the copies from the CPU, which the program lacks.
	Uploads int
}

// Tensor is an input or an output of a model. An input with no Buffer stays on the CPU, and has Bytes.
type Tensor struct {
	Name   string
	DType  tensor.DType
	Shape  tensor.Shape
	Buffer Buffer
	Bytes  []byte
}

// RefusalError is the runtime's reason for not taking a model or its inputs.
type RefusalError struct {
	Message string
	// NeedsCPU says that a node has no GPU kernel.
	NeedsCPU bool
}

func (e *RefusalError) Error() string { return e.Message }
