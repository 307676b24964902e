//go:build js && wasm

package page

import (
	"encoding/json"
	"syscall/js"

	"example.com/wgslbench/internal/page/app"
	"example.com/wgslbench/wasm/internal/promise"
)

// editor is the script of web/editor, which is loaded when a file is first shown.
type editor struct {
	send     func(app.Event)
	onChange js.Func
	module   js.Value
	asked    bool
}

func newEditor(send func(app.Event)) *editor {
	onChange := js.FuncOf(func(_ js.Value, args []js.Value) any {
		send(app.Event{Name: "text", Key: args[0].String(), Value: args[1].String()})
		return nil
	})
	return &editor{send: send, onChange: onChange}
}

func (e *editor) show(sheet *app.Sheet) {
	switch parent := byID("code"); {
	case sheet == nil || !parent.Truthy():
	case parent.Call("matches", foreign).Bool(): // the app has heard that the script is there
		data, _ := json.Marshal(sheet) // it has only texts and numbers
		e.module.Call("show", parent, window.Get("JSON").Call("parse", string(data)), e.onChange)
	case !e.asked:
		e.asked = true
		go e.load()
	}
}

func (e *editor) load() {
	module, err := promise.Await(window.Call("loadEditor"))
	if err == nil {
		e.module = module
	}
	e.send(app.Event{Name: "editor-loaded", On: err == nil})
}
