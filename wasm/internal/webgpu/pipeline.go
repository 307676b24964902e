//go:build js && wasm

package webgpu

import (
	"sync"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/wasm/internal/promise"
)

// Pipeline is a step's shader, compiled or on its way to be.
type Pipeline struct {
	device   *Device
	step     *program.Command
	layouts  []js.Value
	module   js.Value
	refusal  *promise.Future
	compiled *promise.Future
	timed    chan time.Duration
	took     time.Duration
	// explain asks the browser for the compiler's messages only once, since Chrome does not answer again.
	explain func() *gpu.CompileError
}

// Compile starts to compile a step with an explicit layout. Browsers compile
// several at once, so start all before waiting for any.
func (d *Device) Compile(step *program.Command) gpu.Pipeline {
	const visibleToCompute = 4
	start := time.Now()
	p := &Pipeline{device: d, step: step, timed: make(chan time.Duration, 1)}
	p.explain = sync.OnceValue(p.messages)
	d.device.Call("pushErrorScope", "validation")
	p.module = d.device.Call("createShaderModule", object{"code": step.Code})
	var groups []list
	for _, b := range step.Bindings {
		for len(groups) <= b.Group {
			groups = append(groups, list{})
		}
		entry := object{"binding": b.Index, "visibility": visibleToCompute, "buffer": object{"type": string(b.Access)}}
		groups[b.Group] = append(groups[b.Group], entry)
	}
	var layouts list
	for _, entries := range groups {
		layout := d.device.Call("createBindGroupLayout", object{"entries": entries})
		p.layouts, layouts = append(p.layouts, layout), append(layouts, layout)
	}
	constants := object{}
	for name, value := range step.Constants {
		constants[name] = value
	}
	compute := object{"module": p.module, "constants": constants}
	if step.Entry != "" {
		compute["entryPoint"] = step.Entry
	}
	layout := d.device.Call("createPipelineLayout", object{"bindGroupLayouts": layouts, "immediateSize": 4 * len(step.Immediates)})
	p.compiled = promise.Watch(d.device.Call("createComputePipelineAsync", object{"layout": layout, "compute": compute}))
	p.refusal = promise.Watch(d.device.Call("popErrorScope"))
	go func() {
		<-p.compiled.Done()
		p.timed <- time.Since(start)
	}()
	return p
}

// Wait returns once the pipeline can be used, or with a *gpu.CompileError.
func (p *Pipeline) Wait() error {
	_, failure := p.device.wait(p.compiled)
	if lost := p.device.Lost(); lost != nil {
		return lost
	}
	if p.took == 0 {
		p.took = max(<-p.timed, 1)
	}
	if failure == nil {
		return nil
	}
	return p.explain()
}

func (p *Pipeline) messages() *gpu.CompileError {
	e := &gpu.CompileError{}
	if info, err := promise.Await(p.module.Call("getCompilationInfo")); err == nil {
		for _, m := range items(info.Get("messages")) {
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
func (p *Pipeline) CompileTime() time.Duration { return p.took }

// Bind gives each of the shader's bindings a resource. The result is a BoundPipeline of encode.js.
func (p *Pipeline) Bind(resources ...gpu.Resource) gpu.BoundPipeline {
	pipeline, _ := p.compiled.Wait() // Wait has succeeded
	bindGroups := list{}
	for group, layout := range p.layouts {
		entries := list{}
		for i, b := range p.step.Bindings {
			if b.Group == group {
				entries = append(entries, object{"binding": b.Index, "resource": resourceOf(resources[i])})
			}
		}
		bindGroups = append(bindGroups, p.device.device.Call("createBindGroup", object{"layout": layout, "entries": entries}))
	}
	return js.ValueOf(object{"pipeline": pipeline, "bindGroups": bindGroups})
}
