//go:build js && wasm

// Package page joins the app to a browser's window.
package page

import (
	"context"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/page/app"
	"example.com/wgslbench/wasm/internal/promise"
)

var window = js.Global()

// Show runs the page. It never returns.
func Show() {
	a := app.New(&host{}, address())
	// A callback must not wait, not even for the app's lock, so events queue here.
	events := make(chan app.Event, 1024)
	send := func(e app.Event) {
		select {
		case events <- e:
		default:
		}
	}
	listen(a, send)
	a.Start(context.Background())
	var screen screen
	editor := newEditor(send)
	draw := func() {
		frame, err := a.Render()
		if err != nil {
			panic(err) // a mistake in a template; page.js reports the exit
		}
		screen.show(frame.HTML)
		reveal(frame.Target)
		editor.show(frame.Sheet)
	}
	changed, due := a.Changed, make(chan struct{}, 1)
	// Go runs whatever is ready, its timers too, inside any callback. Drawing inside that of an input event would
	// make the editor drop the key, which it has yet to read from the DOM. So each drawing gets a task of its own.
	onDue := js.FuncOf(func(js.Value, []js.Value) any {
		due <- struct{}{}
		return nil
	})
	for {
		select {
		case e := <-events:
			if a.Handle(e) {
				draw() // only a button, Enter or Escape moves the keyboard, and none of those is an input event
			}
		case <-changed:
			changed = nil
			window.Call("setTimeout", onDue, drawDelay.Milliseconds())
		case <-due:
			changed = a.Changed
			select {
			case <-changed: // this drawing has that change too
			default:
			}
			draw()
		}
	}
}

// drawDelay lets the browser paint, and changes gather.
const drawDelay = 10 * time.Millisecond

// try calls a method, and turns a JavaScript exception, which syscall/js makes a panic, into an error.
func try(receiver js.Value, method string, args ...any) (value js.Value, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case js.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	return receiver.Call(method, args...), nil
}

// nextEvent sets a handler, such as "onmessage", and gives the first event that comes to it.
func nextEvent(target js.Value, handler string) *promise.Future {
	p := window.Get("Promise").Call("withResolvers")
	target.Set(handler, p.Get("resolve"))
	return promise.Watch(p.Get("promise"))
}

// callback waits for a method that takes functions for its success and its failure.
func callback(receiver js.Value, method string) (js.Value, error) {
	p := window.Get("Promise").Call("withResolvers")
	receiver.Call(method, p.Get("resolve"), p.Get("reject"))
	return promise.Await(p.Get("promise"))
}

// text gives "" for null, and for anything else that is no string.
func text(value js.Value) string {
	if value.Type() != js.TypeString {
		return ""
	}
	return value.String()
}
