//go:build js && wasm

package worker

import (
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/fetch"
	"example.com/wgslbench/wasm/internal/ort"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// browser is the gpu.Browser that this Worker runs in.
type browser struct{}

func (browser) Open(o gpu.Options) (gpu.Device, error) { return webgpu.Open(o) }

func (browser) UserAgent() string { return js.Global().Get("navigator").Get("userAgent").String() }

func (browser) Threads() int { return js.Global().Get("navigator").Get("hardwareConcurrency").Int() }

func (browser) HeapBytes() int {
	return js.Global().Get("wasmMemory").Get("buffer").Get("byteLength").Int()
}

func (browser) Fetch(url string, offset, n int) ([]byte, error) { return fetch.Bytes(url, offset, n) }

func (browser) NewSession(runtimeURL string, d gpu.Device, m gpu.SessionModel) (gpu.Session, error) {
	return ort.NewSession(runtimeURL, d.(*webgpu.Device), m)
}
