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
	worker   js.Value
	messages chan message
	handlers []js.Func
	// ended closes when the Worker before this one is gone.
	ended chan struct{}
}

// paintTime is how long a Worker outlives its use. Ending one whose shader is
// stuck can stop the browser from drawing, so the page must first show why.
const paintTime = 300 * time.Millisecond

type message struct {
	text    string
	crashed bool
}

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
	e.worker, e.messages = window.Call("newWorker"), make(chan message, 1)
	for handler, field := range map[string]string{"onmessage": "data", "onerror": "message"} {
		f := js.FuncOf(func(_ js.Value, args []js.Value) any {
			select {
			case e.messages <- message{window.Call("String", args[0].Get(field)).String(), handler == "onerror"}:
			default: // only a second error could find no room
			}
			return nil
		})
		e.worker.Set(handler, f)
		e.handlers = append(e.handlers, f)
	}
}

func (e *engine) exchange(ctx context.Context, request js.Value) (string, error) {
	e.worker.Call("postMessage", request)
	select {
	case m := <-e.messages:
		if !m.crashed {
			return m.text, nil
		}
		e.end()
		return "", fmt.Errorf("the engine crashed: %s", m.text)
	case <-ctx.Done():
		e.end()
		return "", ctx.Err()
	}
}

func (e *engine) end() {
	if !e.worker.Truthy() {
		return
	}
	e.worker.Set("onmessage", nil)
	e.worker.Set("onerror", nil)
	for _, f := range e.handlers {
		f.Release()
	}
	worker, ended := e.worker, make(chan struct{})
	*e = engine{ended: ended}
	time.AfterFunc(paintTime, func() {
		worker.Call("terminate")
		close(ended)
	})
}
