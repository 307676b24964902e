//go:build js && wasm

// Package worker serves the engine from inside a Web Worker.
package worker

import (
	"encoding/json"
	"syscall/js"

	"example.com/wgslbench/internal/engine"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/run/profile"
)

// Serve answers each message, a request as JSON text, with a response. It never returns.
func Serve() {
	requests := make(chan string, 1)
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		requests <- args[0].Get("data").String() // a callback must not wait, so the work is done below
		return nil
	}))
	js.Global().Call("postMessage", "ready") // a message sent before this one would have been lost

	e := engine.Engine{Browser: browser{}}
	for text := range requests {
		var request struct {
			protocol.Request
			// Profile is the page's, and needs no device.
			Profile *profile.Request `json:"profile"`
		}
		var response any
		if err := json.Unmarshal([]byte(text), &request); err != nil {
			response = protocol.Response{Error: "the engine cannot read its request: " + err.Error()}
		} else if request.Profile != nil {
			response = profile.Respond(request.Profile, browser{}.Fetch)
		} else {
			response = e.Handle(request.Request)
		}
		answer, err := json.Marshal(response)
		if err != nil {
			answer, _ = json.Marshal(protocol.Response{Error: "the engine cannot write its response: " + err.Error()})
		}
		js.Global().Call("postMessage", string(answer))
	}
}
