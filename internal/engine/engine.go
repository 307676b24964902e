// Package engine checks and times programs on a WebGPU device. It decides nothing
// about which variant to run, and keeps only compiled shaders from one task to the next.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/result"
)

// Engine serves requests one at a time. The first must be an Open request.
type Engine struct {
	Browser gpu.Browser
	harness *harness
}

// harness is an open device with the harness's own shaders and its timer.
type harness struct {
	gpu.Device
	Info      device.Info
	browser   gpu.Browser
	tools     tools
	pipelines *pipelineCache
	clock     timing.Clock
	// loopsCut is the answer of cutsLoops, once it was asked.
	loopsCut *bool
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
	case e.harness == nil:
		err = errors.New("no device is open")
	case request.Ceilings:
		response.Ceilings, err = e.harness.ceilings()
	case request.Trace != nil:
		response.Traced, err = e.harness.trace(request.Trace)
	case request.Task != nil && request.Task.Call == nil:
		err = errors.New("the task has no call: is the command of another version?")
	case request.Task != nil:
		response.Outcomes, err = e.run(request.Task)
	}
	if e.harness != nil && e.harness.Lost() != nil {
		return protocol.Response{Error: e.harness.Lost().Error(), Lost: true}
	}
	if err != nil {
		response.Error = err.Error()
	}
	return response
}

func (e *Engine) run(task *protocol.Task) (_ []protocol.Outcome, err error) {
	h := e.harness
	if task.OnInterpreter {
		host := e.interpreterHost()
		host.Runtime, host.RuntimeDevice = e.Browser, h.Device
		if h, err = newHarness(host, gpu.Options{}); err != nil {
			return nil, err
		}
	}
	defer h.pipelines.endTask()
	return h.run(task), nil
}

func newHarness(browser gpu.Browser, options gpu.Options) (*harness, error) {
	d, err := browser.Open(options)
	if err != nil {
		return nil, err
	}
	h := &harness{Device: d, Info: d.Describe(), browser: browser, pipelines: newPipelineCache(d)}
	if h.tools, err = newTools(d); err != nil {
		d.Close()
		return nil, fmt.Errorf("compiling the harness's own shaders: %w", err)
	}
	return h, nil
}

func (e *Engine) open(o *protocol.Open) (*result.Environment, error) {
	if e.harness != nil {
		e.harness.Close()
		e.harness = nil
	}
	browser := e.Browser
	if o.Interpreter {
		browser = e.interpreterHost()
	}
	h, err := newHarness(browser, gpu.Options{Software: o.Software, Without: o.Without, DefaultLimits: o.DefaultLimits})
	if err != nil {
		return nil, err
	}
	e.harness = h
	if o.Calibrate {
		if err := h.Catch(h.calibrate); err != nil {
			return nil, fmt.Errorf("measuring the timer: %w", err)
		}
	}
	h.Info.Units = o.Units
	if o.Units == 0 {
		if err := h.Catch(h.countUnits); err != nil {
			return nil, fmt.Errorf("counting the device's units: %w", err)
		}
	}
	if err := h.Catch(h.compareInt8); err != nil {
		return nil, fmt.Errorf("measuring the device's products of bytes: %w", err)
	}
	agent := e.Browser.UserAgent()
	return &result.Environment{Info: h.Info, Timer: h.clock, UserAgent: agent, Browser: result.BrowserOf(agent)}, nil
}

func (e *Engine) memory() result.Memory {
	if runtime.GOARCH == "wasm" {
		runtime.GC() // frees JavaScript objects too, and keeps the next task from growing the heap
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	m := result.Memory{WasmBytes: cmp.Or(e.Browser.HeapBytes(), int(stats.Sys))}
	if e.harness != nil {
		m.GPUBytes, m.GPUPeakBytes = e.harness.Allocated()
	}
	return m
}

// cleanup frees GPU resources together.
type cleanup []func()

func (c *cleanup) add(f func()) { *c = append(*c, f) }

func (c *cleanup) keep(b gpu.Buffer) gpu.Buffer {
	c.add(b.Destroy)
	return b
}

func (c *cleanup) free() {
	for _, f := range *c {
		f()
	}
	*c = nil
}

// interpreterHost has the interpreter in place of the browser's adapter, and the browser for all else.
func (e *Engine) interpreterHost() *interpreter.Host {
	return &interpreter.Host{Like: interpreter.Info(), ReadFile: e.Browser.Fetch}
}
