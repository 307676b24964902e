//go:build js && wasm

package page

import (
	"strings"
	"syscall/js"

	"example.com/wgslbench/internal/page/app"
)

// All calls on the DOM are in this file.
var document = window.Get("document")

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
		if name := attribute(target, "name"); name != "" {
			l.event(app.Event{Name: name, Key: attribute(target, "data-key"), Value: target.Get("value").String(), On: target.Get("checked").Truthy()})
		}
	}
	on("input", control)
	on("change", func(_, target js.Value) {
		if attribute(target, "type") == "file" {
			l.files(nil, items(target.Get("files")))
			target.Set("value", "") // so that the same file can be chosen again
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
		if !document.Get("activeElement").Call("matches", "textarea, [type=search], [type=text]").Bool() && strings.Contains(text, "{") {
			l.paste(text)
		}
	})
	listenForDrops(l)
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
		if dragging(false); !hasFiles(event) {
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

func reveal(t app.Target) {
	element := document.Call("getElementById", t.ID)
	if !element.Truthy() {
		return
	}
	element.Call("scrollIntoView", map[string]any{"block": "nearest"})
	if button := element.Call("querySelector", "button"); button.Truthy() {
		element = button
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

// screen is the page's main element.
type screen struct{ shown string }

// show changes only the nodes that differ, so that focus, scrolling and unfolded parts stay as the user left them.
func (s *screen) show(html string) {
	if html != s.shown {
		wanted := document.Call("createElement", "template")
		wanted.Set("innerHTML", html)
		patchChildren(document.Call("getElementById", "app"), wanted.Get("content"))
		s.shown = html
	}
}

func idOf(node js.Value) string {
	if id := node.Get("id"); id.Truthy() {
		return id.String()
	}
	return ""
}

func patchChildren(parent, wanted js.Value) {
	node := parent.Get("firstChild")
	for want := wanted.Get("firstChild"); !want.IsNull(); {
		following := want.Get("nextSibling")
		if id := idOf(want); id != "" && !node.IsNull() && id != idOf(node) {
			if later := document.Call("getElementById", id); later.Truthy() && later.Get("parentNode").Equal(parent) {
				node = removeUntil(node, later) // moving the later one up would take its focus away
			}
		}
		switch {
		case node.IsNull():
			parent.Call("appendChild", want)
		case node.Call("isEqualNode", want).Bool():
			node = node.Get("nextSibling")
		case idOf(node) != idOf(want) || node.Get("nodeName").String() != want.Get("nodeName").String():
			parent.Call("insertBefore", want, node)
		default:
			patch(node, want)
			node = node.Get("nextSibling")
		}
		want = following
	}
	removeUntil(node, js.Null())
}

func removeUntil(node, end js.Value) js.Value {
	for !node.IsNull() && !node.Equal(end) {
		next := node.Get("nextSibling")
		node.Call("remove")
		node = next
	}
	return node
}

func patch(node, want js.Value) {
	kind := node.Get("nodeName").String()
	if kind == "#text" {
		node.Set("data", want.Get("data"))
		return
	}
	for _, name := range items(node.Call("getAttributeNames")) {
		if !want.Call("hasAttribute", name).Bool() && name.String() != "open" {
			node.Call("removeAttribute", name)
		}
	}
	for _, name := range items(want.Call("getAttributeNames")) {
		if value := want.Call("getAttribute", name); !value.Equal(node.Call("getAttribute", name)) {
			node.Call("setAttribute", name, value)
		}
	}
	// Once the user has touched a control, its attributes no longer decide what it shows.
	value := want.Get("value")
	patchChildren(node, want)
	if kind == "INPUT" {
		node.Set("checked", want.Get("checked"))
	}
	if kind == "SELECT" || node.Call("matches", "[type=search], [type=number], [type=text]").Bool() && !node.Equal(document.Get("activeElement")) {
		node.Set("value", value)
	}
}
