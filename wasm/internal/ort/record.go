//go:build js && wasm

package ort

import (
	"slices"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
)

// recording watches WebGPU's own methods while the runtime calls them.
type recording struct {
	gpu.Recording
	indirect bool // there was a dispatch whose size only the GPU knows

	pipeline   js.Value
	bindGroups []any
	kept       []js.Value
	undo       []func()
}

func startRecording(device js.Value) *recording {
	r := &recording{}
	r.watch("GPUComputePassEncoder", "setPipeline", func(args []js.Value) { r.pipeline = args[0] })
	r.watch("GPUComputePassEncoder", "setBindGroup", func(args []js.Value) {
		groups := slices.Clone(r.bindGroups)
		for len(groups) <= args[0].Int() {
			groups = append(groups, js.Null())
		}
		groups[args[0].Int()] = args[1]
		r.bindGroups = groups
	})
	r.watch("GPUComputePassEncoder", "dispatchWorkgroups", func(args []js.Value) {
		dispatch := gpu.Dispatch{Pipeline: js.ValueOf(object{"pipeline": r.pipeline, "bindGroups": r.bindGroups}), Groups: [3]int{1, 1, 1}}
		for axis, count := range args {
			dispatch.Groups[axis] = count.Int()
		}
		r.Program = append(r.Program, &dispatch)
	})
	r.watch("GPUComputePassEncoder", "dispatchWorkgroupsIndirect", func([]js.Value) { r.indirect = true })
	r.watch("GPUCommandEncoder", "copyBufferToBuffer", func([]js.Value) { r.Copies++ })
	r.replace("GPUBuffer", "destroy", func(_, this js.Value, _ []js.Value) js.Value {
		r.kept = append(r.kept, this)
		return js.Undefined()
	})
	r.separateUniforms(device)
	return r
}

// separateUniforms turns each write to a uniform buffer into a new buffer, which later bind groups
// get in its place. The runtime reuses these buffers, so a replay would find only their last contents.
func (r *recording) separateUniforms(device js.Value) {
	const usageUniform = 0x40
	latest := js.Global().Get("Map").New()
	r.watch("GPUQueue", "writeBuffer", func(args []js.Value) {
		if shared := args[0]; shared.Get("usage").Int()&usageUniform != 0 {
			args[0] = device.Call("createBuffer", object{"size": shared.Get("size"), "usage": shared.Get("usage")})
			latest.Call("set", shared, args[0])
			r.kept = append(r.kept, args[0])
		}
	})
	r.watch("GPUDevice", "createBindGroup", func(args []js.Value) {
		entries := args[0].Get("entries")
		for i := range entries.Length() {
			resource := entries.Index(i).Get("resource")
			if own := latest.Call("get", resource.Get("buffer")); own.Truthy() {
				resource.Set("buffer", own)
			}
		}
	})
}

// watch calls see before the method, which gets any changes to its arguments.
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

// stop returns the buffers that the recorded dispatches need, and that the caller must destroy.
func (r *recording) stop() []js.Value {
	for _, undo := range r.undo {
		undo()
	}
	return r.kept
}
