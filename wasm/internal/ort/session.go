//go:build js && wasm

// Package ort runs ONNX Runtime Web. As the peer it uses the engine's own device and buffers, and
// what it dispatches is recorded, so that only its GPU work is timed. As a reference it runs on the CPU.
package ort

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

type object = map[string]any

// Session is one model, loaded.
type Session struct {
	// session is that of peer.js.
	session js.Value
	device  *webgpu.Device
}

func buildFor(provider gpu.Provider) string {
	if provider == gpu.CPU {
		return "ort.wasm.min.mjs" // the GPU builds leave out some of the CPU's operators and types
	} else if js.Global().Get("WebAssembly").Get("Suspending").Truthy() {
		return "ort.jspi.min.mjs"
	}
	return "ort.webgpu.min.mjs" // the asyncify build
}

// NewSession loads a model.
func NewSession(folder string, d *webgpu.Device, m gpu.SessionModel) (gpu.Session, error) {
	const logFatalOnly = 4
	runtime, err := promise.Await(js.Global().Call("importRuntime", folder+buildFor(m.Provider)))
	if err != nil {
		return nil, fmt.Errorf("loading ONNX Runtime Web, which only the wgslbench command serves: %w", err)
	}
	files, err := lists.TryMap(m.Files, externalData)
	if err != nil {
		return nil, err
	}
	options := object{"executionProviders": []any{"wasm"}, "externalData": files, "logSeverityLevel": logFatalOnly}
	if m.Provider != gpu.CPU {
		options["executionProviders"], options["preferredOutputLocation"] = []any{"webgpu"}, "gpu-buffer"
	}
	if m.Provider == gpu.GPUOnly {
		options["extra"] = object{"session": object{"disable_cpu_ep_fallback": "1"}}
	}
	session, err := promise.Await(js.Global().Call("newSession", runtime, d.JS(), promise.Array(m.Graph), options))
	if err != nil {
		return nil, refusal(err)
	}
	return &Session{session: session, device: d}, nil
}

func externalData(f gpu.DataFile) (any, error) {
	if f.Buffer == nil {
		return object{"path": f.Path, "data": promise.Array(f.Bytes)}, nil
	}
	data, err := f.Buffer.(*webgpu.Buffer).ReadJS(f.Size)
	return object{"path": f.Path, "data": js.Global().Get("Uint8Array").New(data)}, err
}

// arrayClass is the typed array in which the runtime takes each type.
var arrayClass = map[tensor.DType]string{
	tensor.Float16: "Uint16Array", tensor.Float32: "Float32Array", tensor.Float64: "Float64Array",
	tensor.Int4: "Uint8Array", tensor.Int8: "Int8Array", tensor.Int16: "Int16Array", tensor.Int32: "Int32Array", tensor.Int64: "BigInt64Array",
	tensor.Uint4: "Uint8Array", tensor.Uint8: "Uint8Array", tensor.Uint16: "Uint16Array", tensor.Uint32: "Uint32Array", tensor.Uint64: "BigUint64Array",
	tensor.Bool: "Uint8Array",
}

// describe gives a RuntimeTensor of peer.js, whose contents are a "buffer" or "data".
func describe(t gpu.Tensor, where string, contents js.Value) any {
	return object{"name": t.Name, "type": t.DType.String(), "dims": lists.Map(t.Shape, func(size int) any { return size }), where: contents}
}

func onCPU(t gpu.Tensor, arrayBuffer js.Value) any {
	return describe(t, "data", js.Global().Get(arrayClass[t.DType]).New(arrayBuffer))
}

// inPlace leaves a tensor where it lies.
func inPlace(t gpu.Tensor) any {
	if t.Buffer == nil {
		return onCPU(t, promise.Array(t.Bytes).Get("buffer"))
	}
	return describe(t, "buffer", t.Buffer.(*webgpu.Buffer).JS())
}

// preamble matches what the runtime's messages have before the cause.
var preamble = regexp.MustCompile(`(?s)^.*(ERROR_MESSAGE|Status Message): `)

func refusal(cause error) error {
	message := strings.Join(strings.Fields(preamble.ReplaceAllString(cause.Error(), "")), " ")
	return &gpu.RefusalError{Message: message, NeedsCPU: strings.Contains(message, "CPU EP")} // the runtime has no code for that
}

// Record runs the model once, and returns its work on the GPU.
func (s *Session) Record(inputs, outputs []gpu.Tensor) (gpu.Recording, error) {
	recorded, err := promise.Await(s.session.Call("record", lists.Map(inputs, inPlace), lists.Map(outputs, inPlace)))
	if err != nil {
		return gpu.Recording{}, refusal(err)
	}
	r := gpu.Recording{Buffers: map[string]gpu.Buffer{}, Uploads: recorded.Get("uploads").Int()}
	for _, named := range promise.Items(recorded.Get("names")) {
		r.Buffers[named.Index(1).String()] = s.device.Borrow(named.Index(0))
	}
	err = json.Unmarshal([]byte(recorded.Get("steps").String()), &r.Steps)
	return r, err
}

// Compute runs the model on copies of the inputs, and fills the outputs' buffers.
func (s *Session) Compute(inputs, outputs []gpu.Tensor) error {
	var feeds []any
	for _, t := range inputs {
		data, err := t.Buffer.(*webgpu.Buffer).ReadJS(t.DType.Bytes(t.Shape.Count()))
		if err != nil {
			return err
		}
		feeds = append(feeds, onCPU(t, data))
	}
	results, err := promise.Await(s.session.Call("compute", feeds))
	if err != nil {
		return refusal(err)
	}
	for _, t := range outputs {
		result := results.Get(t.Name)
		dtype, shape := result.Get("type").String(), tensor.Shape(lists.Map(promise.Items(result.Get("dims")), js.Value.Int))
		if dtype != t.DType.String() || !slices.Equal(shape, t.Shape) {
			return &gpu.RefusalError{Message: fmt.Sprintf("its output %s is %s%v, where the operator defines %s%v", t.Name, dtype, shape, t.DType, t.Shape)}
		}
		if err := t.Buffer.(*webgpu.Buffer).WriteJS(result.Get("data")); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the model, and the buffers that were kept for the recordings.
func (s *Session) Close() { _, _ = promise.Await(s.session.Call("close")) } // nothing more is wanted of it
