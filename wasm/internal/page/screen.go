//go:build js && wasm

package page

import (
	"syscall/js"

	"example.com/wgslbench/wasm/internal/promise"
)

// screen is the page's main element.
type screen struct{ shown string }

// show changes only the nodes that differ, so that focus, scrolling and unfolded parts stay as the user left them.
func (s *screen) show(html string) {
	if html != s.shown {
		wanted := document.Call("createElement", "template")
		wanted.Set("innerHTML", html)
		patchChildren(byID("app"), wanted.Get("content"))
		s.shown = html
	}
}

func idOf(node js.Value) string { return text(node.Get("id")) }

func patchChildren(parent, wanted js.Value) {
	node := parent.Get("firstChild")
	for want := wanted.Get("firstChild"); !want.IsNull(); {
		following := want.Get("nextSibling")
		if id := idOf(want); id != "" && !node.IsNull() && id != idOf(node) {
			if later := byID(id); later.Truthy() && later.Get("parentNode").Equal(parent) {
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
	for _, name := range promise.Items(node.Call("getAttributeNames")) {
		if !want.Call("hasAttribute", name).Bool() && name.String() != "open" {
			node.Call("removeAttribute", name)
		}
	}
	for _, name := range promise.Items(want.Call("getAttributeNames")) {
		if value := want.Call("getAttribute", name); !value.Equal(node.Call("getAttribute", name)) {
			node.Call("setAttribute", name, value)
		}
	}
	if want.Call("matches", foreign).Bool() {
		return
	}
	// Once the user has touched a control, its attributes no longer decide what it shows.
	value := want.Get("value")
	patchChildren(node, want)
	if kind == "INPUT" {
		node.Set("checked", want.Get("checked"))
	}
	typing := kind == "INPUT" && node.Equal(document.Get("activeElement")) // half a number is not yet the page's
	if node.Call("matches", "select, textarea, [type=search], [type=number], [type=text]").Bool() && !typing && !node.Get("value").Equal(value) {
		node.Set("value", value)
	}
}
