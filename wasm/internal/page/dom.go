//go:build js && wasm

package page

import (
	"strings"
	"syscall/js"

	"example.com/wgslbench/internal/page/app"
	"example.com/wgslbench/wasm/internal/promise"
)

// All calls on the DOM are in this file and in screen.go.
var document = window.Get("document")

// foreign selects the elements whose insides a script of their own looks after.
const foreign = "[data-foreign]"

func byID(id string) js.Value { return document.Call("getElementById", id) }

func on(name string, handle func(event, target js.Value)) {
	document.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0], args[0].Get("target"))
		return nil
	}))
}

func attribute(element js.Value, name string) string { return text(element.Call("getAttribute", name)) }

// listen queues the user's events with send. Files and pasted text take time to read, so each gets a goroutine.
func listen(a *app.App, send func(app.Event)) {
	on("click", func(event, target js.Value) {
		if button := target.Call("closest", "[data-do]"); button.Truthy() {
			event.Call("preventDefault")
			send(app.Event{Name: attribute(button, "data-do"), Value: attribute(button, "data-value")})
		}
	})
	on("input", func(_, target js.Value) {
		if name := attribute(target, "name"); name != "" && !target.Call("closest", foreign).Truthy() {
			send(app.Event{Name: name, Key: attribute(target, "data-key"), Value: target.Get("value").String(), On: target.Get("checked").Truthy()})
		}
	})
	on("change", func(_, target js.Value) {
		if attribute(target, "type") == "file" {
			go drop(a, nil, promise.Items(target.Get("files")))
			target.Set("value", "") // so that the same file can be chosen again
		} else if attribute(target, "type") == "number" {
			target.Set("value", attribute(target, "value")) // the number that holds, if what was typed is none
		}
	})
	window.Call("addEventListener", "popstate", js.FuncOf(func(js.Value, []js.Value) any {
		send(app.Event{Name: "navigate", Value: address()})
		return nil
	}))
	visibility := func(_, _ js.Value) { send(app.Event{Name: "visibility", On: !document.Get("hidden").Bool()}) }
	on("visibilitychange", visibility)
	visibility(js.Null(), js.Null())
	on("paste", func(event, _ js.Value) {
		text := event.Get("clipboardData").Call("getData", "text").String()
		if !document.Get("activeElement").Call("matches", "textarea, [type=search], [type=text], "+foreign+" *").Bool() && strings.Contains(text, "{") {
			go a.Paste(text)
		}
	})
	listenForDrops(a)
	listenForKeys(send)
}

func listenForDrops(a *app.App) {
	dragging := func(is bool) { document.Get("body").Get("classList").Call("toggle", "dragging", is) }
	hasFiles := func(event js.Value) bool {
		return event.Get("dataTransfer").Get("types").Call("includes", "Files").Bool()
	}
	on("dragover", func(event, _ js.Value) {
		if hasFiles(event) {
			event.Call("preventDefault")
			dragging(true)
		}
	})
	on("dragleave", func(event, _ js.Value) { dragging(hasFiles(event) && event.Get("relatedTarget").Truthy()) })
	on("drop", func(event, _ js.Value) {
		dragging(false)
		if !hasFiles(event) {
			return
		}
		event.Call("preventDefault")
		var folders, files []js.Value
		for _, item := range promise.Items(event.Get("dataTransfer").Get("items")) { // they can be read only during the event
			if entry := item.Call("webkitGetAsEntry"); entry.Truthy() && entry.Get("isDirectory").Bool() {
				folders = append(folders, entry)
			} else if file := item.Call("getAsFile"); file.Truthy() {
				files = append(files, file)
			}
		}
		go drop(a, folders, files)
	})
}

func listenForKeys(send func(app.Event)) {
	on("keydown", func(event, target js.Value) {
		name := ""
		switch key := text(event.Get("key")); {
		case key == "Escape":
			name = attribute(target, "data-escape")
		case key == "Enter" && (event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool()) && byID("edit-view").Truthy():
			name = "attempt"
		case key == "Enter":
			name = attribute(target, "data-enter")
		}
		if name != "" && !event.Get("isComposing").Bool() {
			send(app.Event{Name: name})
			event.Call("preventDefault")
		}
	})
}

func reveal(t app.Target) {
	element := byID(t.ID)
	if !element.Truthy() {
		return
	}
	for folded := element.Call("closest", "details:not([open])"); folded.Truthy(); folded = element.Call("closest", "details:not([open])") {
		folded.Set("open", true)
		folded.Call("querySelector", "summary").Call("focus", map[string]any{"preventScroll": true})
	}
	element.Call("scrollIntoView", map[string]any{"block": "nearest"})
	if inner := element.Call("querySelector", "button, textarea, input, select"); inner.Truthy() {
		element = inner
	}
	if t.Focus {
		element.Call("focus", map[string]any{"preventScroll": true})
		if attribute(element, "type") == "text" {
			element.Call("select") // so that typing replaces what it suggests
		}
	}
}

func saveAs(name, url string) {
	link := document.Call("createElement", "a")
	link.Set("download", name)
	link.Set("href", url)
	link.Call("click")
}
