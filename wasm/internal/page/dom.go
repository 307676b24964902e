//go:build js && wasm

package page

import (
	"strings"
	"syscall/js"

	"example.com/wgslbench/internal/page/app"
)

// All calls on the DOM are in this file and in screen.go.
var document = window.Get("document")

// foreign selects the elements whose insides a script of their own looks after.
const foreign = "[data-foreign]"

func byID(id string) js.Value { return document.Call("getElementById", id) }

type listeners struct {
	event func(app.Event)
	paste func(text string)
	// files is given FileSystemEntry objects for a drop, or else File objects.
	files func(entries, files []js.Value)
}

func on(name string, handle func(event, target js.Value)) {
	document.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0], args[0].Get("target"))
		return nil
	}))
}

func attribute(element js.Value, name string) string {
	if value := element.Call("getAttribute", name); !value.IsNull() {
		return value.String()
	}
	return ""
}

func listen(l listeners) {
	on("click", func(event, target js.Value) {
		if button := target.Call("closest", "[data-do]"); button.Truthy() {
			event.Call("preventDefault")
			l.event(app.Event{Name: attribute(button, "data-do"), Value: attribute(button, "data-value")})
		}
	})
	control := func(_, target js.Value) {
		if name := attribute(target, "name"); name != "" && !target.Call("closest", foreign).Truthy() {
			l.event(app.Event{Name: name, Key: attribute(target, "data-key"), Value: target.Get("value").String(), On: target.Get("checked").Truthy()})
		}
	}
	on("input", control)
	on("change", func(_, target js.Value) {
		if attribute(target, "type") == "file" {
			l.files(nil, items(target.Get("files")))
			target.Set("value", "") // so that the same file can be chosen again
		} else if attribute(target, "type") == "number" {
			target.Set("value", attribute(target, "value")) // the number that holds, if what was typed is none
		}
	})
	window.Call("addEventListener", "popstate", js.FuncOf(func(js.Value, []js.Value) any {
		l.event(app.Event{Name: "navigate", Value: address()})
		return nil
	}))
	visibility := func(_, _ js.Value) { l.event(app.Event{Name: "visibility", On: !document.Get("hidden").Bool()}) }
	on("visibilitychange", visibility)
	visibility(js.Null(), js.Null())
	on("paste", func(event, _ js.Value) {
		text := event.Get("clipboardData").Call("getData", "text").String()
		if !document.Get("activeElement").Call("matches", "textarea, [type=search], [type=text], "+foreign+" *").Bool() && strings.Contains(text, "{") {
			l.paste(text)
		}
	})
	listenForDrops(l)
	listenForKeys(l)
}

func listenForDrops(l listeners) {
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
		var entries, files []js.Value
		for _, item := range items(event.Get("dataTransfer").Get("items")) { // they can be read only during the event
			if entry := item.Call("webkitGetAsEntry"); entry.Truthy() && entry.Get("isDirectory").Bool() {
				entries = append(entries, entry)
			} else if file := item.Call("getAsFile"); file.Truthy() {
				files = append(files, file)
			}
		}
		l.files(entries, files)
	})
}

func listenForKeys(l listeners) {
	on("keydown", func(event, target js.Value) {
		if text(event.Get("key")) != "Enter" || event.Get("isComposing").Bool() {
			return
		}
		switch {
		case event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool():
			if !byID("edit-view").Truthy() {
				return
			}
			l.event(app.Event{Name: "attempt"})
		case attribute(target, "data-enter") != "":
			l.event(app.Event{Name: attribute(target, "data-enter")})
		default:
			return
		}
		event.Call("preventDefault")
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
	}
}

func saveAs(name, url string) {
	link := document.Call("createElement", "a")
	link.Set("download", name)
	link.Set("href", url)
	link.Call("click")
}
