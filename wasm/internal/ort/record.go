//go:build js && wasm

package ort

import (
	"slices"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// recording watches WebGPU's own methods while the runtime calls them.
type recording struct {
	program gpu.Program
	spared  []js.Value
	// other names GPU work that is no plain dispatch, if there was any.
	other string

	current webgpu.Dispatch
	undo    []func()
}

func startRecording() *recording {
	r := &recording{}
	r.watch("GPUComputePassEncoder", "setPipeline", func(args []js.Value) { r.current.Pipeline = args[0] })
	r.watch("GPUComputePassEncoder", "setBindGroup", func(args []js.Value) {
		groups := slices.Clone(r.current.BindGroups)
		for len(groups) <= args[0].Int() {
			groups = append(groups, js.Null())
		}
		groups[args[0].Int()] = args[1]
		r.current.BindGroups = groups
	})
	r.watch("GPUComputePassEncoder", "dispatchWorkgroups", func(args []js.Value) {
		r.current.Groups = [3]int{1, 1, 1}
		for axis, count := range args {
			r.current.Groups[axis] = count.Int()
		}
		dispatch := r.current
		r.program = append(r.program, &dispatch)
	})
	r.watch("GPUComputePassEncoder", "dispatchWorkgroupsIndirect", func([]js.Value) { r.other = "dispatchWorkgroupsIndirect" })
	r.watch("GPUCommandEncoder", "copyBufferToBuffer", func([]js.Value) { r.other = "copyBufferToBuffer" })
	r.replace("GPUBuffer", "destroy", func(_, this js.Value, _ []js.Value) js.Value {
		r.spared = append(r.spared, this)
		return js.Undefined()
	})
	return r
}

func (r *recording) watch(class, method string, see func(args []js.Value)) {
	r.replace(class, method, func(original, this js.Value, args []js.Value) js.Value {
		see(args)
		forwarded := []any{this}
		for _, arg := range args {
			forwarded = append(forwarded, arg)
		}
		return original.Call("call", forwarded...)
	})
}

func (r *recording) replace(class, method string, with func(original, this js.Value, args []js.Value) js.Value) {
	r.undo = append(r.undo, replace(class, method, with))
}

func (r *recording) stop() {
	for _, undo := range r.undo {
		undo()
	}
}
