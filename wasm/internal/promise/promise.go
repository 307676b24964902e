//go:build js && wasm

// Package promise lets a goroutine wait for JavaScript. Never wait inside a
// js.FuncOf callback: the event loop cannot turn until that returns.
package promise

import (
	"errors"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/lists"
)

// Future is a promise that is already being watched.
type Future struct {
	// Settled is when the promise was kept or rejected.
	Settled time.Time

	done  chan struct{}
	value js.Value
	err   error
}

// Watch starts to watch a promise, so that a rejection never goes unhandled.
func Watch(p js.Value) *Future {
	f := &Future{done: make(chan struct{})}
	var resolve, reject js.Func
	settle := func(rejected bool) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			f.value, f.Settled = args[0], time.Now()
			if rejected {
				f.err = errors.New(js.Global().Call("String", args[0]).String())
			}
			resolve.Release()
			reject.Release()
			close(f.done)
			return nil
		})
	}
	resolve, reject = settle(false), settle(true)
	p.Call("then", resolve, reject)
	return f
}

// Done is closed once the promise has settled.
func (f *Future) Done() <-chan struct{} { return f.done }

// Wait returns the promise's value, or its rejection.
func (f *Future) Wait() (js.Value, error) {
	<-f.done
	return f.value, f.err
}

// Await waits for a promise.
func Await(p js.Value) (js.Value, error) { return Watch(p).Wait() }

// Bytes copies an ArrayBuffer into Go.
func Bytes(buffer js.Value) []byte {
	data := make([]byte, buffer.Get("byteLength").Int())
	js.CopyBytesToGo(data, js.Global().Get("Uint8Array").New(buffer))
	return data
}

// Array copies bytes into a new Uint8Array.
func Array(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Items lists what a JavaScript iterable has. It takes undefined for an empty one.
func Items(iterable js.Value) []js.Value {
	if !iterable.Truthy() {
		return nil
	}
	array := js.Global().Get("Array").Call("from", iterable)
	return lists.Map(lists.Indices(array.Length()), array.Index)
}
