//go:build js && wasm

package webgpu

import (
	"encoding/binary"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/promise"
)

// GPUBufferUsage flags.
const (
	usageMapRead      = 0x01
	usageCopySrc      = 0x04
	usageCopyDst      = 0x08
	usageUniform      = 0x40
	usageStorage      = 0x80
	usageIndirect     = 0x100
	usageQueryResolve = 0x200
)

// Buffer is a GPUBuffer.
type Buffer struct {
	size   int
	device *Device
	buffer js.Value
}

func (d *Device) buffer(size, usage int) *Buffer {
	d.bytes += size
	d.peakBytes = max(d.peakBytes, d.bytes)
	return &Buffer{size: size, device: d, buffer: d.device.Call("createBuffer", object{"size": size, "usage": usage})}
}

// NewBuffer makes a buffer of zeros, for any binding or an indirect dispatch.
func (d *Device) NewBuffer(size int) gpu.Buffer {
	return d.buffer(size, usageStorage|usageUniform|usageIndirect|usageCopySrc|usageCopyDst)
}

// NewWords makes a buffer that holds the words, for a uniform or a storage binding.
func (d *Device) NewWords(words []uint32) gpu.Buffer {
	b := d.buffer(max((4*len(words)+15)&^15, 16), usageUniform|usageStorage|usageCopyDst)
	b.Write(0, littleEndian(words))
	return b
}

func littleEndian(words []uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words) // it takes any slice of numbers
	return data
}

// Borrow wraps a GPUBuffer that another library made and will destroy.
func (d *Device) Borrow(buffer js.Value) *Buffer {
	return &Buffer{size: buffer.Get("size").Int(), device: d, buffer: buffer}
}

// Size is in bytes.
func (b *Buffer) Size() int { return b.size }

// JS returns the GPUBuffer.
func (b *Buffer) JS() js.Value { return b.buffer }

// Destroy frees the buffer once the work already submitted is done with it.
func (b *Buffer) Destroy() {
	b.buffer.Call("destroy")
	b.device.bytes -= b.size
}

// Write stores bytes, whose offset and length must be multiples of 4.
func (b *Buffer) Write(offset int, data []byte) {
	b.device.busy = true
	b.device.queue.Call("writeBuffer", b.buffer, offset, promise.Array(data))
}

// Reading is bytes on their way back from the GPU. It must be waited for.
type Reading struct {
	staging *Buffer
	mapped  *promise.Future
}

// Read starts to read bytes as they are after the work submitted so far.
// Several readings can be under way, and share one wait.
func (b *Buffer) Read(offset, size int) gpu.Reading {
	staging := b.device.buffer(size, usageMapRead|usageCopyDst)
	b.device.Run(gpu.Copy{From: gpu.Resource{Buffer: b, Offset: offset, Size: size}, To: gpu.Whole(staging)})
	return mapStaging(staging)
}

func mapStaging(staging *Buffer) Reading {
	const mapModeRead = 1
	return Reading{staging, promise.Watch(staging.buffer.Call("mapAsync", mapModeRead))}
}

// Wait returns the bytes.
func (r Reading) Wait() ([]byte, error) {
	defer r.staging.Destroy()
	if _, err := r.staging.device.wait(r.mapped); err != nil {
		return nil, err
	}
	return promise.Bytes(r.staging.buffer.Call("getMappedRange")), nil
}

// ReadJS returns the first bytes as an ArrayBuffer. They bypass Go, whose memory never shrinks.
func (b *Buffer) ReadJS(size int) (js.Value, error) {
	r := b.Read(0, (size+3)&^3).(Reading)
	defer r.staging.Destroy()
	if _, err := b.device.wait(r.mapped); err != nil {
		return js.Undefined(), err
	}
	return r.staging.buffer.Call("getMappedRange").Call("slice", 0, size), nil
}

// WriteJS stores a typed array at the start. The rest of its last word stays as it is.
func (b *Buffer) WriteJS(array js.Value) error {
	bytes := js.Global().Get("Uint8Array").New(array.Get("buffer"), array.Get("byteOffset"), array.Get("byteLength"))
	whole := bytes.Length() &^ 3
	b.device.busy = true
	b.device.queue.Call("writeBuffer", b.buffer, 0, bytes, 0, whole)
	if whole == bytes.Length() {
		return nil
	}
	last, err := b.Read(whole, 4).Wait()
	if err == nil {
		js.CopyBytesToGo(last, bytes.Call("subarray", whole))
		b.Write(whole, last)
	}
	return err
}
