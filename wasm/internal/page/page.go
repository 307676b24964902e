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
	listen(listeners{
		event: send,
		paste: func(text string) { go a.Paste(text) },
		files: func(entries, files []js.Value) { go func() { a.Drop(gather(entries, files)) }() },
	})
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
	for {
		select {
		case e := <-events:
			a.Handle(e)
		case <-a.Changed:
			if len(events) == 0 { // else the next event asks again
				draw()
				time.Sleep(10 * time.Millisecond) // lets the browser paint, and changes gather
			}
		}
	}
}

// attempt turns a JavaScript exception, which syscall/js makes a panic, into an error.
func attempt(call func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case js.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	call()
	return nil
}

// callback waits for a method that takes functions for its success and its failure.
func callback(receiver js.Value, method string) (js.Value, error) {
	executor := js.FuncOf(func(_ js.Value, outcomes []js.Value) any { return receiver.Call(method, outcomes[0], outcomes[1]) })
	defer executor.Release()
	return promise.Await(window.Get("Promise").New(executor))
}

func items(list js.Value) []js.Value {
	values := make([]js.Value, list.Length())
	for i := range values {
		values[i] = list.Index(i)
	}
	return values
}
