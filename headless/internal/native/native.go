// Package native runs the engine in this process, on the interpreter, with no browser.
package native

import (
	"context"
	"encoding/json"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/engine"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
)

// Engine implements runner.Engine.
type Engine struct {
	host   interpreter.Host
	engine engine.Engine
}

// New makes an engine whose device behaves like the given one.
func New(like device.Info) *Engine {
	e := &Engine{host: interpreter.Host{Like: like, ReadFile: disk.ReadPart}}
	e.engine.Browser = &e.host
	return e
}

// DataURL is the engine's name for a data file.
func DataURL(path string) string { return path }

// Call passes a request to the engine. It goes through JSON, so that the engine sees what it would in a browser.
func (e *Engine) Call(ctx context.Context, request protocol.Request) (protocol.Response, error) {
	var sent protocol.Request
	data, err := json.Marshal(request)
	if err == nil {
		err = json.Unmarshal(data, &sent)
	}
	if err != nil {
		return protocol.Response{Error: err.Error()}, nil
	}
	e.host.Interrupt = ctx.Err
	return e.engine.Handle(sent), ctx.Err()
}

// Restart has nothing to do: an interrupted engine has answered, and takes a new device.
func (e *Engine) Restart(context.Context) error { return nil }
