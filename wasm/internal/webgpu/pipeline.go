//go:build js && wasm

package webgpu

import (
	"encoding/json"
	"sync"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/wasm/internal/promise"
)

// Pipeline is a step's shader, compiled or on its way to be.
type Pipeline struct {
	device  *Device
	module  js.Value
	start   time.Time
	refusal *promise.Future
	// compiled gives a Binder of encode.js.
	compiled *promise.Future
	// explain asks the browser for the compiler's messages only once, since Chrome does not answer again.
	explain func() *gpu.CompileError
}

// Compile starts to compile a step with an explicit layout. Browsers compile
// several at once, so start all before waiting for any.
func (d *Device) Compile(step *program.Command) gpu.Pipeline {
	layout, _ := json.Marshal(program.Command{Entry: step.Entry, Constants: step.Constants, Bindings: step.Bindings, Immediates: step.Immediates}) // plain data
	p := &Pipeline{device: d, start: time.Now()}
	p.explain = sync.OnceValue(p.messages)
	d.device.Call("pushErrorScope", "validation")
	p.module = d.device.Call("createShaderModule", object{"code": step.Code})
	p.compiled = promise.Watch(js.Global().Call("compileDispatch", d.device, p.module, js.Global().Get("JSON").Call("parse", string(layout))))
	p.refusal = promise.Watch(d.device.Call("popErrorScope"))
	return p
}

// Wait returns once the pipeline can be used, or with a *gpu.CompileError.
func (p *Pipeline) Wait() error {
	_, failure := p.device.wait(p.compiled)
	if lost := p.device.Lost(); lost != nil {
		return lost
	}
	if failure == nil {
		return nil
	}
	return p.explain()
}

func (p *Pipeline) messages() *gpu.CompileError {
	e := &gpu.CompileError{}
	if info, err := promise.Await(p.module.Call("getCompilationInfo")); err == nil {
		for _, m := range promise.Items(info.Get("messages")) {
			if m.Get("type").String() == "error" {
				e.Messages = append(e.Messages, gpu.Message{Line: m.Get("lineNum").Int(), Text: firstLines(m.Get("message").String())})
			}
		}
	}
	if len(e.Messages) == 0 {
		_, failure := p.compiled.Wait()
		text := failure.Error()
		if refusal, err := p.refusal.Wait(); err == nil && refusal.Truthy() {
			text = refusal.Get("message").String()
		}
		e.Messages = []gpu.Message{{Text: firstLines(text)}}
	}
	return e
}

// CompileTime is the time from Compile until the pipeline was ready.
func (p *Pipeline) CompileTime() time.Duration { return max(p.compiled.Settled.Sub(p.start), 1) }

// Bind gives each of the shader's bindings a resource. The result is a BoundPipeline of encode.js.
func (p *Pipeline) Bind(resources ...gpu.Resource) gpu.BoundPipeline {
	bind, _ := p.compiled.Wait() // Wait has succeeded
	return bind.Invoke(lists.Map(resources, func(r gpu.Resource) any { return resourceOf(r) }))
}
