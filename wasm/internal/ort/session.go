//go:build js && wasm

// Package ort runs ONNX Runtime Web on the engine's own device and buffers, and
// records what it dispatches, so that only its GPU work is timed.
package ort

import (
	"errors"
	"fmt"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

type object = map[string]any

// Session is one model, loaded.
type Session struct {
	runtime, session, device js.Value
	// spared are buffers that the runtime was done with, but that recorded dispatches still use.
	spared []js.Value
}

// load imports the runtime. The browser keeps the module, so only the first time costs.
func load(folder string) (js.Value, error) {
	build := "ort.webgpu.min.mjs" // the asyncify build
	if js.Global().Get("WebAssembly").Get("Suspending").Truthy() {
		build = "ort.jspi.min.mjs"
	}
	base := js.Global().Get("URL").New(folder, js.Global().Get("location").Get("href")).Get("href").String()
	importModule := js.Global().Get("Function").New("url", "return import(url)") // import is syntax, so Go cannot call it
	runtime, err := promise.Await(importModule.Invoke(base + build))
	if err != nil {
		return runtime, fmt.Errorf("loading ONNX Runtime Web: %w", err)
	}
	runtime.Get("env").Get("wasm").Set("numThreads", 1)
	runtime.Get("env").Set("logLevel", "fatal") // its errors come back as rejections too
	return runtime, nil
}

// NewSession loads a model. It fails if any of the model would run on the CPU.
func NewSession(folder string, d *webgpu.Device, model []byte) (gpu.Session, error) {
	const logFatalOnly = 4
	runtime, err := load(folder)
	if err != nil {
		return nil, err
	}
	defer lendDevice(d.JS())()
	session, err := promise.Await(runtime.Get("InferenceSession").Call("create", promise.Array(model), object{
		"executionProviders":      []any{"webgpu"},
		"preferredOutputLocation": "gpu-buffer",
		"logSeverityLevel":        logFatalOnly,
		"extra":                   object{"session": object{"disable_cpu_ep_fallback": "1"}},
	}))
	if err != nil {
		return nil, gpu.RefusalError(err.Error())
	}
	return &Session{runtime: runtime, session: session, device: d.JS()}, nil
}

func (s *Session) tensors(list []gpu.Tensor) object {
	byName := object{}
	for _, t := range list {
		dims := make([]any, len(t.Shape))
		for i, d := range t.Shape {
			dims[i] = d
		}
		byName[t.Name] = s.runtime.Get("Tensor").Call("fromGpuBuffer", t.Buffer.(*webgpu.Buffer).JS(), object{"dataType": t.DType.String(), "dims": dims})
	}
	return byName
}

// Record runs the model once, and returns its dispatches.
func (s *Session) Record(inputs, outputs []gpu.Tensor) (program gpu.Program, err error) {
	r := startRecording()
	defer func() {
		r.stop()
		s.spared = append(s.spared, r.spared...)
		if thrown := recover(); thrown != nil { // such as for a type that it keeps off the GPU
			err = gpu.RefusalError(fmt.Sprint(thrown))
		}
	}()
	if _, err := promise.Await(s.session.Call("run", s.tensors(inputs), s.tensors(outputs))); err != nil {
		return nil, gpu.RefusalError(err.Error())
	}
	if r.other != "" {
		return nil, errors.New("the peer calls " + r.other + ", which cannot be replayed in a timed pass")
	}
	return r.program, nil
}

// Close frees the model, and the buffers that were spared for the recordings.
func (s *Session) Close() {
	defer lendDevice(s.device)()
	_, _ = promise.Await(s.session.Call("release")) // nothing more is wanted of it
	for _, buffer := range s.spared {
		buffer.Call("destroy")
	}
}
