//go:build js && wasm

// Package ort runs ONNX Runtime Web. As the peer it uses the engine's own device and buffers, and
// what it dispatches is recorded, so that only its GPU work is timed. As a reference it runs on the CPU.
package ort

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

type object = map[string]any

// Session is one model, loaded.
type Session struct {
	runtime, session js.Value
	device           *webgpu.Device
	// kept has arrays of the buffers that only recordings still use.
	kept []js.Value
}

// load imports a build of the runtime. The browser keeps the module, so only the first time costs.
func load(folder string, provider gpu.Provider) (js.Value, error) {
	build := "ort.webgpu.min.mjs" // the asyncify build
	if provider == gpu.CPU {
		build = "ort.wasm.min.mjs" // the GPU builds leave out some of the CPU's operators and types
	} else if js.Global().Get("WebAssembly").Get("Suspending").Truthy() {
		build = "ort.jspi.min.mjs"
	}
	base := js.Global().Get("URL").New(folder, js.Global().Get("location").Get("href")).Get("href").String()
	importModule := js.Global().Get("Function").New("url", "return import(url)") // import is syntax, so Go cannot call it
	runtime, err := promise.Await(importModule.Invoke(base + build))
	if err != nil {
		return runtime, fmt.Errorf("loading ONNX Runtime Web, which only the wgslbench command serves: %w", err)
	}
	runtime.Get("env").Get("wasm").Set("numThreads", 1)
	runtime.Get("env").Set("logLevel", "fatal") // its errors come back as rejections too
	return runtime, nil
}

// NewSession loads a model.
func NewSession(folder string, d *webgpu.Device, m gpu.SessionModel) (gpu.Session, error) {
	const logFatalOnly = 4
	runtime, err := load(folder, m.Provider)
	if err != nil {
		return nil, err
	}
	files, err := externalData(m.Files)
	if err != nil {
		return nil, err
	}
	options := object{"executionProviders": []any{"wasm"}, "externalData": files, "logSeverityLevel": logFatalOnly}
	if m.Provider != gpu.CPU {
		recorder()
		options["executionProviders"], options["preferredOutputLocation"] = []any{"webgpu"}, "gpu-buffer"
	}
	if m.Provider == gpu.GPUOnly {
		options["extra"] = object{"session": object{"disable_cpu_ep_fallback": "1"}}
	}
	defer lendDevice(d.JS())()
	session, err := promise.Await(runtime.Get("InferenceSession").Call("create", promise.Array(m.Graph), options))
	if err != nil {
		return nil, refusal(err)
	}
	return &Session{runtime: runtime, session: session, device: d}, nil
}

func externalData(files []gpu.DataFile) ([]any, error) {
	list := []any{}
	for _, f := range files {
		file := object{"path": f.Path}
		if f.Buffer != nil {
			data, err := f.Buffer.(*webgpu.Buffer).ReadJS(f.Size)
			if err != nil {
				return nil, err
			}
			file["data"] = js.Global().Get("Uint8Array").New(data)
		} else {
			file["data"] = promise.Array(f.Bytes)
		}
		list = append(list, file)
	}
	return list, nil
}

// preamble matches what the runtime's messages have before the cause.
var preamble = regexp.MustCompile(`(?s)^.*(ERROR_MESSAGE|Status Message): `)

func refusal(cause any) error {
	message := strings.Join(strings.Fields(preamble.ReplaceAllString(fmt.Sprint(cause), "")), " ")
	return &gpu.RefusalError{Message: message, NeedsCPU: strings.Contains(message, "CPU EP")} // the runtime has no code for that
}

// refuseIfThrown is deferred, for a type that the runtime does not take.
func refuseIfThrown(err *error) {
	if thrown := recover(); thrown != nil {
		*err = refusal(thrown)
	}
}

// Compute runs the model on copies of the inputs, and fills the outputs' buffers.
func (s *Session) Compute(inputs, outputs []gpu.Tensor) (err error) {
	defer refuseIfThrown(&err)
	feeds := object{}
	for _, t := range inputs {
		data, err := t.Buffer.(*webgpu.Buffer).ReadJS(t.DType.Bytes(t.Shape.Count()))
		if err != nil {
			return err
		}
		feeds[t.Name] = s.onCPU(t, data)
	}
	results, err := promise.Await(s.session.Call("run", feeds))
	if err != nil {
		return refusal(err)
	}
	for _, t := range outputs {
		result := results.Get(t.Name)
		if dtype, shape := result.Get("type").String(), shapeOf(result); dtype != t.DType.String() || !slices.Equal(shape, t.Shape) {
			return &gpu.RefusalError{Message: fmt.Sprintf("its output %s is %s%v, where the operator defines %s%v", t.Name, dtype, shape, t.DType, t.Shape)}
		}
		if err := t.Buffer.(*webgpu.Buffer).WriteJS(result.Get("data")); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the model, and the buffers that were kept for the recordings.
func (s *Session) Close() {
	defer lendDevice(s.device.JS())()
	_, _ = promise.Await(s.session.Call("release")) // nothing more is wanted of it
	for _, buffers := range s.kept {
		for i := range buffers.Length() {
			buffers.Index(i).Call("destroy")
		}
	}
}
