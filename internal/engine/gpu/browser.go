package gpu

import "example.com/wgslbench/internal/tensor"

// Browser is where the engine runs.
type Browser interface {
	// Open asks for the fastest adapter, with all its features and limits unless the options say otherwise.
	Open(Options) (Device, error)
	UserAgent() string
	// Threads is how many the CPU runs at once.
	Threads() int
	// HeapBytes is the size of the WebAssembly memory, or 0 if that is not known.
	HeapBytes() int
	// Fetch reads n bytes of a URL.
	Fetch(url string, offset, n int) ([]byte, error)
	// NewSession loads a model into ONNX Runtime Web, whose files are at a URL, to run on the device.
	// It fails if any of the model would run on the CPU.
	NewSession(runtimeURL string, d Device, model []byte) (Session, error)
}

// Options narrow what the device offers.
type Options struct {
	Software      bool
	Without       []string
	DefaultLimits bool
}

// Session is a model that ONNX Runtime Web has loaded.
type Session interface {
	// Record runs the model once, and returns its dispatches.
	Record(inputs, outputs []Tensor) (Program, error)
	// Close frees the model. Its recordings can no longer be run.
	Close()
}

// Tensor is one of our buffers, as an input or an output of a model.
type Tensor struct {
	Name   string
	DType  tensor.DType
	Shape  tensor.Shape
	Buffer Buffer
}

// RefusalError is the runtime's reason for not taking a model or its inputs.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }
