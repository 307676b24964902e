package gpu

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
	// NewSession loads a model into ONNX Runtime Web, whose files are at a URL.
	NewSession(runtimeURL string, d Device, m SessionModel) (Session, error)
}

// Options narrow what the device offers.
type Options struct {
	Software      bool
	Without       []string
	DefaultLimits bool
}
