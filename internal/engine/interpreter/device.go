package interpreter

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/wgsl/interp"
)

// maxBytes is the size of all live buffers together. Go cannot recover from running out of memory.
const maxBytes int64 = 3 << 30

// Device does all work at once, when it is submitted. It implements gpu.Device.
type Device struct {
	info        device.Info
	interrupt   func() error
	bytes, peak int
	// failure is the first error since Catch began.
	failure, lost error
}

// Describe gives the features and limits.
func (d *Device) Describe() device.Info { return d.info }

// Allocated is the size of all live buffers, and the most that it has been.
func (d *Device) Allocated() (now, peak int) { return d.bytes, d.peak }

func (d *Device) fail(err error) { d.failure = cmp.Or(d.failure, err) }

// Catch runs f, and prefers the device's first error meanwhile to f's own.
func (d *Device) Catch(f func() error) error {
	outer := d.failure
	d.failure = nil
	err := f()
	err, d.failure = cmp.Or(d.failure, err), outer
	return err
}

// Lost gives the error that interrupted the device, if any has.
func (d *Device) Lost() error { return d.lost }

// Close has nothing to free.
func (d *Device) Close() {}

// Idle has nothing to wait for.
func (d *Device) Idle() error { return d.lost }

// TimeHost runs a call, and gives no time.
func (d *Device) TimeHost(program gpu.Program) time.Duration {
	d.Run(program...)
	return 0
}

// Time refuses.
func (d *Device) Time([]gpu.Pass) (timing.Batch, error) {
	return timing.Batch{}, errors.New("the interpreter gives verdicts, not times")
}

// Run carries out commands, unless one has failed.
func (d *Device) Run(commands ...gpu.Command) {
	for _, command := range commands {
		if d.failure != nil || d.lost != nil {
			return
		}
		switch c := command.(type) {
		case gpu.Copy:
			copy(d.bytesOf(gpu.Resource{Buffer: c.To.Buffer, Offset: c.To.Offset, Size: c.From.Size}), d.bytesOf(c.From))
		case gpu.Clear:
			clear(d.bytesOf(c.Resource))
		case *gpu.Dispatch:
			d.fail(d.dispatch(c))
		}
	}
}

// bytesOf gives nil, and fails, for a part that the buffer does not have.
func (d *Device) bytesOf(r gpu.Resource) []byte {
	data := r.Buffer.(*buffer).Data
	if r.Offset < 0 || r.Size < 0 || r.Offset+r.Size > len(data) {
		d.fail(fmt.Errorf("%d bytes from byte %d do not lie in a buffer of %d", r.Size, r.Offset, len(data)))
		return nil
	}
	return data[r.Offset:][:r.Size]
}

type buffer struct {
	interp.Buffer
	device *Device
	size   int
}

// NewBuffer makes a buffer of zeros.
func (d *Device) NewBuffer(size int) gpu.Buffer {
	b := &buffer{device: d, size: size}
	if size > d.info.Limits["maxBufferSize"] || int64(d.bytes+size) > maxBytes {
		d.fail(fmt.Errorf("%w: the interpreter has no room for %d more bytes", gpu.ErrOutOfMemory, size))
		return b
	}
	b.Data = make([]byte, size)
	d.bytes += size
	d.peak = max(d.peak, d.bytes)
	return b
}

// NewWords makes a buffer that holds the words, padded to 16 bytes.
func (d *Device) NewWords(words []uint32) gpu.Buffer {
	b := d.NewBuffer(max((4*len(words)+15)&^15, 16))
	data, _ := binary.Append(nil, binary.LittleEndian, words) // words always encode
	b.Write(0, data)
	return b
}

func (b *buffer) Size() int { return b.size }

func (b *buffer) Write(offset int, data []byte) {
	copy(b.device.bytesOf(gpu.Resource{Buffer: b, Offset: offset, Size: len(data)}), data)
}

func (b *buffer) Read(offset, size int) gpu.Reading {
	data := slices.Clone(b.device.bytesOf(gpu.Resource{Buffer: b, Offset: offset, Size: size}))
	return reading{data, cmp.Or(b.device.lost, b.device.failure)}
}

func (b *buffer) Destroy() {
	b.device.bytes -= len(b.Data)
	b.Data = nil
}

type reading struct {
	data []byte
	err  error
}

func (r reading) Wait() ([]byte, error) { return r.data, r.err }
