package page

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/wgslbench/internal/run/tune"
)

const code = ".cm-content"

// retype finds a text in the file that shows, and types another over it.
func (p *tab) retype(old, text string) {
	p.Helper()
	p.find(old)
	p.do(chromedp.KeyEvent(kb.Enter), chromedp.KeyEvent(kb.Escape))
	p.until(`document.activeElement.matches(%q)`, code)
	p.do(chromedp.KeyEvent(text))
}

// enter presses that key with no character after it, as when a page takes the key.
func (p *tab) enter() {
	must(chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter"}))
}

func (p *tab) find(text string) {
	p.Helper()
	p.sees(code)
	p.click("[data-do=search]")
	p.until(`document.activeElement.name == "search"`)
	p.do(chromedp.KeyEvent(text))
}

// stored waits for a file of a draft, as the browser keeps it, to pass a test in JavaScript on its text.
func (p *tab) stored(draft, file, test string) {
	p.Helper()
	p.until(`(text => %s)(JSON.parse(localStorage["wgslbench.draft.%s"]).files[%q])`, test, draft, file)
}

func (p *tab) unzip(button string) string {
	p.Helper()
	archive, dir := must(zip.OpenReader(p.saves(button, "*.zip"))), p.TempDir()
	if err := errors.Join(os.CopyFS(dir, archive), archive.Close()); err != nil {
		p.Fatal(err)
	}
	return dir
}

func (p *tab) attempt(number string, texts ...string) {
	p.Helper()
	p.sees("[data-do=attempt]:enabled")
	p.press(kb.Enter)
	p.sees("#outcome", append(texts, "Attempt "+number)...)
}

func TestWorkbench(t *testing.T) {
	p := open(t, staticSite(t, "")+software+"&view=edit")
	p.fill("[name=from-variant]", "plain")
	p.click("[data-do=copy-variant]")
	p.sees(code+" .k", "fn")
	p.attempt("1", "Right", "the default")

	t.Log("to a failure, a compiler's message, and back to a pass")
	p.retype("== k;", "== k + 1;")
	p.attempt("2", "Wrong")
	p.sees(".map rect")
	p.retype("k + 1;", "kk;")
	p.attempt("3", "Does not compile")
	p.sees(".wrong[data-message*=kk]", "fn onDiagonal")
	p.click("[data-do=restore-attempt][data-value='1']")
	p.counts(".wrong", 0)
	p.retype("One thread", "Édited thread")
	p.retype("var word = 0u;", "var word = 0u;")
	p.enter()
	p.do(chromedp.KeyEvent("// indented"))
	p.stored("eyelike-plain", "plain.wgsl", `/0u;\n +.. indented/.test(text)`)
	p.attempt("4", "Right")

	t.Log("a reload, and the download")
	p.reload()
	p.sees(code, "Édited thread")
	dir := p.unzip("[data-do=download-draft]")
	if code := must(os.ReadFile(filepath.Join(dir, "eyelike-plain", "plain.wgsl"))); !strings.Contains(string(code), "Édited") {
		t.Errorf("the download has %s", code)
	}

	t.Log("a link, in a browser that has no kernel")
	p.click("[data-do=share]")
	p.sees("#link")
	link := strings.Replace(p.evaluate(`document.querySelector("#link input").value`), "?", software+"&", 1)
	p.evaluate("localStorage.clear()")
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	p.sees("#linked")
	p.sees(code, "Édited thread")
	p.sees("[data-do=attempt]:enabled")
	p.sees("[name=draft-case]", "square")
	p.counts("#progress, #attempts", 0)

	t.Log("tuning it, and stopping")
	p.click("[data-do=tune-draft]")
	p.fill("[name=budget]", "10m0s")
	p.fill("[name=tune-variant]", "all")
	p.click("[data-do=tune]")
	p.sees("#tuning .mark")
	p.click("[data-do=stop]")
	p.sees("#conclusion", "The search was stopped")
	f := must(tune.Parse(must(os.ReadFile(p.saves("[data-do=download-tuning]", "tuning.json")))))
	if len(f.Choices) != 1 || f.Choices[0].Case != "EyeLike/square" || f.Choices[0].MedianUs <= 0 {
		t.Errorf("the tuning file has %+v", f.Choices)
	}
	p.click("[data-do=forget-tuning]")
	p.counts("#choices", 0)
	p.click("[data-do=undo]")
	p.reload()
	p.sees("#choices", "EyeLike/square")
}
