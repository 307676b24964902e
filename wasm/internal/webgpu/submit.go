//go:build js && wasm

package webgpu

import (
	"encoding/binary"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/wasm/internal/promise"
)

// Run submits commands without waiting for them.
func (d *Device) Run(commands ...gpu.Command) {
	encoder := d.device.Call("createCommandEncoder")
	encode(encoder, nil, []gpu.Program{commands})
	d.busy = true
	d.queue.Call("submit", list{encoder.Call("finish")})
}

// TimeHost leaves all to JavaScript, since a call from Go costs more than the browser's own work for it.
func (d *Device) TimeHost(program gpu.Program) time.Duration {
	distinct, order := describeCommands([]gpu.Program{program})
	return time.Duration(js.Global().Call("timeSubmission", d.device, distinct, order).Float() * float64(time.Millisecond))
}

func encode(encoder js.Value, timestamps any, calls []gpu.Program) {
	distinct, order := describeCommands(calls)
	js.Global().Call("encodeCommands", encoder, distinct, order, timestamps)
}

// describeCommands gives each distinct command as encode.js takes it, and their order as indices.
// A timed pass repeats a few commands thousands of times, and each call into JavaScript takes longer than a short kernel.
func describeCommands(calls []gpu.Program) (distinct list, order js.Value) {
	indexOf := map[gpu.Command]uint32{}
	var indices []byte
	for _, call := range calls {
		for _, c := range call {
			index, known := indexOf[c]
			if !known {
				index = uint32(len(distinct))
				indexOf[c], distinct = index, append(distinct, describeCommand(c))
			}
			indices = binary.LittleEndian.AppendUint32(indices, index)
		}
	}
	return distinct, js.Global().Get("Uint32Array").New(promise.Array(indices).Get("buffer"))
}

func describeCommand(command gpu.Command) object {
	switch c := command.(type) {
	case gpu.Copy:
		return object{"from": resourceOf(c.From), "to": resourceOf(c.To)}
	case gpu.Clear:
		return object{"to": resourceOf(c.Resource)}
	}
	d := command.(*gpu.Dispatch)
	described := object{"bound": d.Pipeline, "groups": list{d.Groups[0], d.Groups[1], d.Groups[2]}}
	if d.Indirect.Buffer != nil {
		described["indirect"] = resourceOf(d.Indirect)
	}
	if len(d.Immediates) > 0 {
		described["immediates"] = promise.Array(littleEndian(d.Immediates))
	}
	return described
}

func resourceOf(r gpu.Resource) object {
	return object{"buffer": r.Buffer.(*Buffer).buffer, "offset": r.Offset, "size": r.Size}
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
		var timestamps any
		if stamped && pass.Timed {
			timestamps = object{"querySet": queries, "index": count}
			count += 2
		}
		encode(encoder, timestamps, pass.Calls)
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
