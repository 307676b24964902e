package page

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/wgslbench/internal/run/tune"
)

const sheet = ".sheet:not([hidden]) textarea"

// retype selects a text in the file that shows, and types another over it.
func (p *tab) retype(old, text string) {
	p.Helper()
	p.until(`(e => {
		const at = e?.value.indexOf(%q) ?? -1;
		return at >= 0 && (e.focus(), e.setSelectionRange(at, at + %d), true);
	})(document.querySelector(%q))`, old, len(old), sheet)
	p.do(chromedp.KeyEvent(text))
}

func (p *tab) attempt(number string, texts ...string) {
	p.Helper()
	p.sees("[data-do=attempt]:enabled")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.sees("#outcome", append(texts, "Attempt "+number)...)
}

func TestWorkbench(t *testing.T) {
	p := open(t, staticSite(t, "")+software+"&view=edit")
	p.fill("[name=from-variant]", "plain")
	p.click("[data-do=copy-variant]")
	p.sees(".sheet pre .k", "fn")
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
	p.retype("var word = 0u;", "var word = 0u;\r// indented")
	p.until(`document.querySelector(%q).value.includes("0u;\n  ")`, sheet)
	p.attempt("4", "Right")

	t.Log("a reload, and the download")
	p.reload()
	p.sees(".sheet pre", "Édited thread")
	archive := must(zip.OpenReader(p.saves("[data-do=download-draft]", "*.zip")))
	dir := t.TempDir()
	if err := os.CopyFS(dir, archive); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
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
	p.sees(".sheet pre", "Édited thread")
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
}
