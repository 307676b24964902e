//go:build js && wasm

package webgpu

import (
	"encoding/binary"
	"slices"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
)

// Dispatch is a pipeline with its bind groups and its workgroup counts.
type Dispatch struct {
	Pipeline   js.Value
	BindGroups []js.Value
	Groups     [3]int
}

// Workgroups is the size of the grid.
func (d *Dispatch) Workgroups() [3]int { return d.Groups }

// Run submits one call without waiting for it.
func (d *Device) Run(program ...gpu.Dispatch) {
	encoder := d.device.Call("createCommandEncoder")
	encode(encoder, object{}, []gpu.Program{program})
	d.submit(encoder)
}

func (d *Device) submit(encoder js.Value) {
	d.busy = true
	d.queue.Call("submit", list{encoder.Call("finish")})
}

// TimeHost leaves the loop to worker.js, since a call from Go costs more than the browser's own work for it.
func (d *Device) TimeHost(program gpu.Program) time.Duration {
	dispatches := make(list, len(program))
	for i, dispatch := range program {
		own := dispatch.(*Dispatch)
		bindGroups := make(list, len(own.BindGroups))
		for group := range bindGroups {
			bindGroups[group] = own.BindGroups[group]
		}
		dispatches[i] = object{"pipeline": own.Pipeline, "bindGroups": bindGroups, "x": own.Groups[0], "y": own.Groups[1], "z": own.Groups[2]}
	}
	return time.Duration(js.Global().Call("timeSubmission", d.device, dispatches).Float() * float64(time.Millisecond))
}

func encode(encoder js.Value, descriptor object, calls []gpu.Program) {
	pass := encoder.Call("beginComputePass", descriptor)
	var last *Dispatch
	for rest := slices.Concat(calls...); len(rest) > 0; {
		d, times := rest[0].(*Dispatch), 1
		for times < len(rest) && rest[times] == rest[0] {
			times++
		}
		if last == nil || !last.Pipeline.Equal(d.Pipeline) {
			pass.Call("setPipeline", d.Pipeline)
		}
		for group, bindGroup := range d.BindGroups {
			pass.Call("setBindGroup", group, bindGroup)
		}
		js.Global().Call("dispatchRepeatedly", pass, times, d.Groups[0], d.Groups[1], d.Groups[2])
		last, rest = d, rest[times:]
	}
	pass.Call("end")
}

// Time submits passes together, and waits for the readings around the timed ones.
func (d *Device) Time(passes []gpu.Pass) (timing.Batch, error) {
	if d.busy { // earlier work must stay out of the wall time
		if err := d.Idle(); err != nil {
			return timing.Batch{}, err
		}
		d.busy = false
	}
	stamped := d.info.Has(device.Timestamps)
	var queries js.Value
	if stamped {
		// A fresh set, so that a reading that was never written cannot pass for an earlier one.
		queries = d.device.Call("createQuerySet", object{"type": "timestamp", "count": 2 * len(passes)})
		defer queries.Call("destroy")
	}
	encoder := d.device.Call("createCommandEncoder")
	count := 0
	for _, pass := range passes {
		descriptor := object{}
		if stamped && pass.Timed {
			descriptor["timestampWrites"] = object{"querySet": queries, "beginningOfPassWriteIndex": count, "endOfPassWriteIndex": count + 1}
			count += 2
		}
		encode(encoder, descriptor, pass.Calls)
	}
	if !stamped {
		commands, start := encoder.Call("finish"), time.Now()
		d.queue.Call("submit", list{commands})
		err := d.Idle()
		return timing.Batch{Wall: time.Since(start)}, err
	}

	resolved, staging := d.buffer(8*count, usageQueryResolve|usageCopySrc), d.buffer(8*count, usageMapRead|usageCopyDst)
	defer resolved.Destroy()
	encoder.Call("resolveQuerySet", queries, 0, count, resolved.buffer, 0)
	encoder.Call("copyBufferToBuffer", resolved.buffer, 0, staging.buffer, 0, 8*count)
	commands, start := encoder.Call("finish"), time.Now()
	d.queue.Call("submit", list{commands})
	data, err := mapStaging(staging).Wait()
	batch := timing.Batch{Wall: time.Since(start)}
	for ; len(data) >= 16; data = data[16:] {
		batch.Stamps = append(batch.Stamps, timing.Stamps{Begin: binary.LittleEndian.Uint64(data), End: binary.LittleEndian.Uint64(data[8:])})
	}
	return batch, err
}
