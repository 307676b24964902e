//go:build js && wasm

// Package fetch reads what a URL holds, for the page and for the engine.
package fetch

import (
	"fmt"
	"syscall/js"

	"example.com/wgslbench/wasm/internal/promise"
)

// Bytes reads n bytes at an offset, or everything if n is 0. It passes the cache by, since a user's file can change.
func Bytes(url string, offset, n int) ([]byte, error) {
	headers := map[string]any{}
	if n > 0 {
		headers["Range"] = fmt.Sprintf("bytes=%d-%d", offset, offset+n-1)
	}
	response, err := promise.Await(js.Global().Call("fetch", url, map[string]any{"headers": headers, "cache": "no-store"}))
	if err != nil {
		return nil, err
	}
	if !response.Get("ok").Bool() {
		return nil, fmt.Errorf("status %d", response.Get("status").Int())
	}
	body, err := promise.Await(response.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	if got := body.Get("byteLength").Int(); n > 0 && got != n {
		return nil, fmt.Errorf("asked for %d bytes at %d, and got %d", n, offset, got)
	}
	return promise.Bytes(body), nil
}
