package page

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestEditor(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU)+"?view=edit")
	p.click("[data-do=new-operator]")
	p.until(`document.activeElement.matches(%q)`, code)
	p.evaluate(`self.fresh = JSON.parse(localStorage["wgslbench.draft.my-op"]).files`)
	file := func(name string) {
		p.click("[data-do=file][data-value='" + name + "']")
		p.click(".cm-content[aria-label='" + name + "'] .cm-line")
	}

	t.Log("each file has its own history, across tabs and a new name")
	for _, name := range []string{"fast.wgsl", "plain.wgsl"} {
		file(name)
		p.do(chromedp.KeyEvent("typed"))
		p.stored("my-op", name, `text.includes("typed")`)
	}
	p.view("tune")
	p.view("edit")
	p.click("[data-do=ask][data-value=name]")
	p.fill("#answer", "renamed")
	p.click("[data-do=rename-draft]")
	for _, name := range []string{"fast.wgsl", "plain.wgsl"} {
		file(name)
		p.stored("renamed", name, `text.includes("typed")`)
		p.press("z")
		p.stored("renamed", name, `text == fresh["`+name+`"]`)
	}
	p.until(`!localStorage["wgslbench.draft.my-op"]`)

	t.Log("Tab indents, unless it follows Escape")
	p.do(chromedp.KeyEvent(kb.Tab))
	p.stored("renamed", "plain.wgsl", `text == "  " + fresh["plain.wgsl"]`)
	p.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent(kb.Tab))
	p.until(`!document.activeElement.matches(%q)`, code)

	t.Log("replacing, whose controls are not the page's")
	p.find("id")
	p.click("#code [name=case]")
	p.click("#code [name=word]")
	p.click("#code input[name=replace]")
	p.do(chromedp.KeyEvent("thread"))
	p.click("#code [name=replaceAll]")
	p.stored("renamed", "plain.wgsl", `text == "  " + fresh["plain.wgsl"].replace(/\bid\b/g, "thread") && text.includes("thread")`)
	p.until(`location.search == "?view=edit"`)
}

// changeDuringKeys has the page's state change while the browser is putting a key into the editor, as a run's progress does.
const changeDuringKeys = `addEventListener("beforeinput", () => {
	for (let i = 0; i < 2; i++) document.dispatchEvent(new Event("visibilitychange"));
	for (const end = performance.now() + 15; performance.now() < end; );
})`

func TestNoKeyIsLost(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU)+"?view=edit")
	p.click("[data-do=new-operator]")
	p.until(`document.activeElement.matches(%q)`, code)
	for _, script := range []string{"0", changeDuringKeys} {
		p.evaluate("%s", script)
		p.press("a")
		p.do(chromedp.KeyEvent("fn main() {"))
		p.enter()
		p.do(chromedp.KeyEvent("let quick = brown(fox);"))
		p.enter()
		p.do(chromedp.KeyEvent("}"))
		p.stored("my-op", "fast.wgsl", `text == "fn main() {\n  let quick = brown(fox);\n}"`)
		p.do(chromedp.KeyEvent("?"))
		p.stored("my-op", "fast.wgsl", `text.endsWith("?")`)
	}

	t.Log("nor one that follows a key which moves the keyboard")
	p.click("[data-do=ask][data-value=name]")
	p.do(chromedp.KeyEvent("quick"))
	p.enter()
	p.click("[data-do=ask][data-value=file]")
	p.do(chromedp.KeyEvent("part.wgsl"))
	p.evaluate(`self.setTimeout = (later => (act, ms) => later(act, ms + 500))(setTimeout)`) // as on a busy machine
	p.enter()
	p.do(chromedp.KeyEvent("const a = 1;"))
	p.stored("quick", "part.wgsl", `text == "const a = 1;"`)
	p.click("[data-do=ask][data-value=name]")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.until(`!document.querySelector("#renaming") && document.activeElement.matches(%q)`, code)
}

func TestTypingWithoutTheEditorsScript(t *testing.T) {
	files, found := http.FileServerFS(siteFiles(withoutWebGPU)), make(chan bool, 1)
	defer close(found)
	p := open(t, host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/editor.") && !<-found {
			http.NotFound(w, r)
		} else {
			files.ServeHTTP(w, r)
		}
	}))+"?view=edit")
	p.expectsErrors.Store(true)
	p.click("[data-do=new-operator]")
	p.do(chromedp.KeyEvent("early"))
	found <- false
	p.sees("#no-editor")
	p.do(chromedp.KeyEvent(" and late"))
	p.stored("my-op", "fast.wgsl", `text.startsWith("early and late")`)

	t.Log("the editor takes over the text, the cursor and the keyboard")
	p.reload()
	p.click("#code textarea")
	p.press("a")
	p.do(chromedp.KeyEvent("ac" + kb.ArrowLeft))
	found <- true
	p.until(`document.activeElement.matches(%q) && !document.querySelector("#code textarea")`, code)
	p.do(chromedp.KeyEvent("b"))
	p.stored("my-op", "fast.wgsl", `text == "abc"`)
}
