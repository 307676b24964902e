//go:build js && wasm

package worker

import (
	"fmt"
	"syscall/js"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/wasm/internal/ort"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// browser is the gpu.Browser that this Worker runs in.
type browser struct{}

func (browser) Open(o gpu.Options) (gpu.Device, error) { return webgpu.Open(o) }

func (browser) UserAgent() string { return js.Global().Get("navigator").Get("userAgent").String() }

func (browser) Threads() int { return js.Global().Get("navigator").Get("hardwareConcurrency").Int() }

func (browser) HeapBytes() int {
	if memory := js.Global().Get("wasmMemory"); memory.Truthy() {
		return memory.Get("buffer").Get("byteLength").Int()
	}
	return 0
}

func (browser) Fetch(url string, offset, n int) ([]byte, error) {
	headers := map[string]any{"Range": fmt.Sprintf("bytes=%d-%d", offset, offset+n-1)}
	response, err := promise.Await(js.Global().Call("fetch", url, map[string]any{"headers": headers, "cache": "no-store"}))
	if err != nil {
		return nil, err
	}
	body, err := promise.Await(response.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	if got := body.Get("byteLength").Int(); !response.Get("ok").Bool() || got != n {
		return nil, fmt.Errorf("asked for %d bytes at %d, and got %d with status %d", n, offset, got, response.Get("status").Int())
	}
	return promise.Bytes(body), nil
}

func (browser) NewSession(runtimeURL string, d gpu.Device, m gpu.SessionModel) (gpu.Session, error) {
	return ort.NewSession(runtimeURL, d.(*webgpu.Device), m)
}
