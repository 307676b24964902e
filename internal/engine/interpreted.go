package engine

import (
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/engine/protocol"
)

// interpreterHost has the interpreter in place of the browser's adapter, and the browser for all else.
func (e *Engine) interpreterHost() *interpreter.Host {
	return &interpreter.Host{Like: interpreter.Info(), ReadFile: e.Browser.Fetch}
}

// harnessFor gives the open device's harness, or one on the interpreter if the task asks for that.
func (e *Engine) harnessFor(task *protocol.Task) (*harness, error) {
	if !task.OnInterpreter {
		return e.harness, nil
	}
	host := e.interpreterHost()
	host.Runtime, host.RuntimeDevice = e.Browser, e.harness.Device
	return newHarness(host, gpu.Options{})
}
