//go:build js && wasm

// Package engine checks and times plans on a WebGPU device. It decides nothing
// about which variant to run, and keeps nothing from one task to the next.
package engine

import (
	"errors"
	"fmt"
	"runtime"
	"syscall/js"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// Engine serves requests one at a time. The zero value is ready for an Open request.
type Engine struct {
	gpu *gpu
}

// gpu is an open device with the harness's own shaders and its timer.
type gpu struct {
	*webgpu.Device
	tools tools
	clock timing.Clock
	// measure is the clock's, paced on hardware.
	measure func(timing.Bench, []timing.Subject, timing.Effort) ([]timing.Measurement, error)
}

// Handle answers a request.
func (e *Engine) Handle(request protocol.Request) (response protocol.Response) {
	defer func() {
		// syscall/js turns a JavaScript exception into a panic. What the device
		// then holds is unknown, so it is given up.
		if cause := recover(); cause != nil {
			response = protocol.Response{Error: fmt.Sprintf("the engine failed: %v", cause), Lost: true}
		}
		response.Memory = e.memory()
	}()
	var err error
	switch {
	case request.Open != nil:
		response.Environment, err = e.open(request.Open)
	case e.gpu == nil:
		err = errors.New("no device is open")
	case request.Ceilings:
		response.Ceilings, err = e.gpu.ceilings()
	case request.Task != nil:
		response.Outcomes, err = e.gpu.run(request.Task)
	}
	if e.gpu != nil && e.gpu.Lost() != nil {
		return protocol.Response{Error: e.gpu.Lost().Error(), Lost: true}
	}
	if err != nil {
		response.Error = err.Error()
	}
	return response
}

func (e *Engine) open(o *protocol.Open) (*result.Environment, error) {
	if e.gpu != nil {
		e.gpu.Close()
		e.gpu = nil
	}
	d, err := webgpu.Open(webgpu.Options{Software: o.Software, Without: o.Without, DefaultLimits: o.DefaultLimits})
	if err != nil {
		return nil, err
	}
	g := &gpu{Device: d}
	e.gpu = g
	if g.tools, err = newTools(d); err != nil {
		return nil, fmt.Errorf("compiling the harness's own shaders: %w", err)
	}
	if o.Calibrate {
		if err := d.Catch(g.calibrate); err != nil {
			return nil, fmt.Errorf("measuring the timer: %w", err)
		}
	}
	agent := js.Global().Get("navigator").Get("userAgent").String()
	return &result.Environment{Info: d.Info, Timer: g.clock, UserAgent: agent, Browser: result.BrowserOf(agent)}, nil
}

func (e *Engine) memory() result.Memory {
	runtime.GC() // frees JavaScript objects too, and keeps the next task from growing the heap
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	m := result.Memory{WasmBytes: int(stats.Sys)}
	if memory := js.Global().Get("wasmMemory"); memory.Truthy() {
		m.WasmBytes = memory.Get("buffer").Get("byteLength").Int()
	}
	if e.gpu != nil {
		m.GPUBytes, m.GPUPeakBytes = e.gpu.Bytes, e.gpu.PeakBytes
	}
	return m
}

// cleanup frees GPU resources together.
type cleanup []func()

func (c *cleanup) add(f func()) { *c = append(*c, f) }

func (c *cleanup) keep(b *webgpu.Buffer) *webgpu.Buffer {
	c.add(b.Destroy)
	return b
}

func (c *cleanup) free() {
	for _, f := range *c {
		f()
	}
	*c = nil
}
