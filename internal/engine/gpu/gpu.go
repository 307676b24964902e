// Package gpu is all that the engine needs of WebGPU and of the browser around
// it, as interfaces. The packages under wasm/ implement them, and tests fake them.
package gpu

import (
	"encoding/binary"
	"errors"
	"time"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
)

// Device is an open GPUDevice. Work is done in the order in which it is submitted.
type Device interface {
	Describe() device.Info
	// Allocated is the size of all live buffers, and the most that it has been.
	Allocated() (now, peak int)

	// NewBuffer makes a buffer of zeros, for any binding or an indirect dispatch.
	NewBuffer(size int) Buffer
	// NewWords makes a buffer that holds the words, for a uniform or a storage binding.
	NewWords(words []uint32) Buffer
	// Compile starts to compile a dispatch's shader. Browsers compile several at once, so start all before waiting for any.
	Compile(dispatch *program.Command) Pipeline

	// Run submits commands without waiting for them.
	Run(commands ...Command)
	// TimeHost is Run, and gives the time that the browser took to encode and submit the call.
	TimeHost(program Program) time.Duration
	// Time submits passes together, and waits for the readings around the timed ones.
	Time(passes []Pass) (timing.Batch, error)
	// Idle waits until all submitted work is done.
	Idle() error

	// Catch runs f, and returns the device's first error meanwhile in preference to
	// f's own: after a failed allocation or submission, nothing f saw means anything.
	Catch(f func() error) error
	// Lost returns an error once the device is gone.
	Lost() error
	// Close destroys the device and all that it holds.
	Close()
}

// Buffer is a GPUBuffer. Offsets and sizes are in bytes, and multiples of 4.
type Buffer interface {
	Size() int
	Write(offset int, data []byte)
	// Read starts to read bytes as they are after the work submitted so far.
	// Several readings can be under way, and share one wait.
	Read(offset, size int) Reading
	// Destroy frees the buffer once the work already submitted is done with it.
	Destroy()
}

// Reading is bytes on their way back from the GPU. It must be waited for, once.
type Reading interface {
	Wait() ([]byte, error)
}

// Words waits for a reading, and returns it as 32-bit words.
func Words(r Reading) ([]uint32, error) {
	data, err := r.Wait()
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return words, err
}

// Pipeline is a step's shader, compiled or on its way to be.
type Pipeline interface {
	// Wait returns once the pipeline can be used, or with a *CompileError.
	Wait() error
	// CompileTime is how long that took. Wait must have returned.
	CompileTime() time.Duration
	// Bind gives each of the shader's bindings a resource.
	Bind(resources ...Resource) BoundPipeline
}

// CompileError is a shader or a layout that the browser refused.
type CompileError struct{ Messages []Message }

// Message is one error, on a line of the code, or on line 0 if it is about the whole.
type Message struct {
	Line int
	Text string
}

func (e *CompileError) Error() string { return e.Messages[0].Text }

// Resource is the part of a buffer that a binding sees.
type Resource struct {
	Buffer       Buffer
	Offset, Size int
}

// Whole binds all of a buffer.
func Whole(b Buffer) Resource { return Resource{Buffer: b, Size: b.Size()} }

// BoundPipeline is a pipeline with its resources. Only the device that made it can run it.
type BoundPipeline any

// Command is a *Dispatch, a Copy or a Clear.
type Command interface{ isCommand() }

// Dispatch runs a shader.
type Dispatch struct {
	Pipeline BoundPipeline
	Groups   [3]int
	// Indirect, if it has a buffer, holds three words that take the place of Groups.
	Indirect   Resource
	Immediates []uint32
}

// Copy moves the bytes of From to the start of To, which lies in another buffer.
type Copy struct{ From, To Resource }

// Clear sets bytes to zero.
type Clear struct{ Resource }

func (*Dispatch) isCommand() {}
func (Copy) isCommand()      {}
func (Clear) isCommand()     {}

// Program is the commands of one call.
type Program []Command

// Pass is some calls in a row. A timed one has a timestamp before the first and after the last.
type Pass struct {
	Calls []Program
	Timed bool
}

// ErrOutOfMemory is in the error that Catch returns after a failed allocation.
var ErrOutOfMemory = errors.New("WebGPU out-of-memory error")
