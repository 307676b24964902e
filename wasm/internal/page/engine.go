//go:build js && wasm

package page

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/run/profile"
	"example.com/wgslbench/wasm/internal/promise"
)

// engine is the engine in a Web Worker, which starts with the first call. It implements runner.Engine.
type engine struct {
	worker js.Value
	// crash has the first error event of the Worker.
	crash *promise.Future
	// ended closes when the Worker before this one is gone.
	ended chan struct{}
}

// paintTime is how long a Worker outlives its use. Ending one whose shader is
// stuck can stop the browser from drawing, so the page must first show why.
const paintTime = 300 * time.Millisecond

func (*engine) LoadEngine(ctx context.Context) error {
	_, err := engineModule(ctx)
	return err
}

// engineModule waits for the compiled engine.wasm.
func engineModule(ctx context.Context) (js.Value, error) {
	loading := promise.Watch(window.Call("loadEngine"))
	select {
	case <-loading.Done():
		return loading.Wait()
	case <-ctx.Done():
		return js.Value{}, ctx.Err()
	}
}

func (e *engine) Call(ctx context.Context, request protocol.Request) (response protocol.Response, err error) {
	data, err := json.Marshal(request)
	if err != nil {
		return protocol.Response{Error: err.Error()}, nil
	}
	err = e.ask(ctx, data, &response)
	return response, err
}

func (e *engine) Count(ctx context.Context, request *profile.Request) (answer profile.Answer, err error) {
	data, err := json.Marshal(map[string]any{"profile": request})
	if err == nil {
		err = e.ask(ctx, data, &answer)
	}
	return answer, err
}

func (e *engine) ask(ctx context.Context, request []byte, response any) error {
	if !e.worker.Truthy() {
		module, err := engineModule(ctx)
		if err != nil {
			return err
		}
		e.start()
		if _, err := e.exchange(ctx, module); err != nil { // it answers that it is ready
			return err
		}
	}
	answer, err := e.exchange(ctx, js.ValueOf(string(request)))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer), response)
}

// Restart ends the Worker. That does not end a stuck shader, but it is all that a page can do.
func (e *engine) Restart(context.Context) error {
	e.end()
	return nil
}

func (e *engine) start() {
	if e.ended != nil {
		<-e.ended
	}
	e.worker = window.Call("newWorker")
	e.crash = nextEvent(e.worker, "onerror")
}

func (e *engine) exchange(ctx context.Context, request js.Value) (string, error) {
	answer := nextEvent(e.worker, "onmessage")
	e.worker.Call("postMessage", request)
	select {
	case <-answer.Done():
		return field(answer, "data"), nil
	case <-e.crash.Done():
		defer e.end()
		return "", fmt.Errorf("the engine crashed: %s", field(e.crash, "message"))
	case <-ctx.Done():
		e.end()
		return "", ctx.Err()
	}
}

// field spells a field of an event that has come.
func field(event *promise.Future, name string) string {
	value, _ := event.Wait() // it is never rejected
	return window.Call("String", value.Get(name)).String()
}

func (e *engine) end() {
	if !e.worker.Truthy() {
		return
	}
	worker, ended := e.worker, make(chan struct{})
	*e = engine{ended: ended}
	time.AfterFunc(paintTime, func() {
		worker.Call("terminate")
		close(ended)
	})
}
