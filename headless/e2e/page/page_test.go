package page

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/wgslbench/internal/result"
)

const (
	software  = "?adapter=software"
	runButton = "[data-do=run]"
	idle      = "[data-do=run]:enabled"
)

func TestStaticSite(t *testing.T) {
	p := open(t, staticSite(t, "")+software)
	p.sees("#software", "not a GPU")
	p.sees("[data-do=quick]:enabled", "Quick run")

	t.Log("picking")
	p.click("[name=operator][value=EyeLike]")
	p.counts(".cases > h3", 1)
	p.click("#filter")
	p.do(chromedp.KeyEvent("F32-"))
	p.until(`[...document.querySelectorAll(".case .name")].every(e => e.textContent.includes("f32-"))`)
	p.click("[name=without][value=subgroups]")
	p.click("[name=case][value='EyeLike/eyelike-f32-2048-square']")
	const command = "wgslbench run --filter '^EyeLike/eyelike-f32-2048-square$' --without subgroups"
	p.sees("#command", command)
	p.do(chromedp.Reload())
	p.sees("#command", command)
	p.until(`document.querySelector("#filter").value == "F32-"`)

	t.Log("a bad file")
	bad := write(t, filepath.Join(t.TempDir(), "bad.json"), "{\"op\": \"EyeLike\",\n\"cases\": [}")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{bad}))
	p.sees("#problems", "bad.json:2", "broken JSON")
	p.click("[data-do=remove]")
	p.counts("#problems", 0)

	t.Log("pasting")
	p.click("#pasting")
	p.click("textarea")
	p.do(chromedp.KeyEvent(`{"op": "EyeLik", "cases": [{"name": "a"}]}`))
	p.click("[data-do=add-pasted]")
	p.sees("#problems", "pasted.json:1", `did you mean "EyeLike"`)
	p.click("[data-do=remove]")
	p.counts("#problems", 0)

	t.Log("a kernel folder with a data file and a failing case")
	p.drop("testdata/mine")
	p.sees(".case", "wide<img src=x>", "<script>")
	p.sees("#command", "--kernels mine mine")
	p.click(runButton)
	p.counts(".entry", 4)
	p.sees(idle)
	p.counts(".entry .pass", 3)
	p.click(".entry:has(.fail) .opener")
	p.sees(".elements", "[2, 2]")
	p.sees(".map rect", "wrong")
	p.sees(".detail .code", "id.x / rows")
	p.counts("#app img, #app script", 0)
	p.do(chromedp.Focus(chromedp.CSS(".c-verdict button")), chromedp.KeyEvent("\r"))
	p.sees("thead + tbody .c-verdict", "fail")
	p.until(`document.activeElement.dataset.value == "verdict"`)
	p.click("#scaling .mark:last-child")
	p.counts(".detail", 2)

	t.Log("reports, a reload and a comparison")
	report, path := p.download("html"), p.download("json")
	f := must(result.Parse(must(os.ReadFile(path))))
	if c := f.Count(); c != (result.Counts{Pass: 3, Fail: 1}) || !f.Complete || f.Results[0].Check.ExpectedElements != 4 {
		t.Fatalf("the downloaded file has %+v", c)
	}
	for i := range f.Results {
		e := &f.Results[i]
		e.Status, e.MedianUs, e.LowUs, e.HighUs = result.Pass, e.MedianUs/1000, e.LowUs/1000, e.HighUs/1000
	}
	f.Started = "2020-01-01T00:00:00Z"
	var earlier strings.Builder
	if err := f.Write(&earlier); err != nil {
		t.Fatal(err)
	}
	p.reload()
	p.counts(".entry", 4)
	p.drop(write(t, filepath.Join(t.TempDir(), "earlier.json"), earlier.String()))
	p.click("#against .link")
	p.sees("#compared", "Regression", "Run 1 against the base earlier.json", "1 stopped passing")
	p.counts("#lineup .line", 4)
	p.counts("#figures > :first-child .mark", 3)
	p.click("[data-do=swap]")
	p.sees("#compared", "No regression")

	p.do(chromedp.Navigate("file://" + filepath.ToSlash(report)))
	p.until(`document.querySelector(".map").checkVisibility() && !document.querySelector(".detail").checkVisibility()`)
	p.click("summary.opener")
	p.until(`document.querySelector(".detail").checkVisibility()`)
}

func TestWithoutWebGPU(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU))
	p.sees("#no-device", "no WebGPU", "wgslbench run")
	p.counts("#actions button:enabled", 0)
	p.drop(write(t, filepath.Join(t.TempDir(), "later.json"), `{"format": 99, "results": []}`))
	p.sees(".notice", "later.json", "format 99 is unknown")
	p.drop(write(t, filepath.Join(t.TempDir(), "old.json"),
		`{"format": 1, "results": [{"op": "EyeLike", "case": "kept", "variant": "plain", "status": "pass"}]}`))
	p.sees(".entry", "kept", "pass")
}

// endless never leaves its loop, since no element is ever 2.
const endless = `@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  while (bitcast<u32>(output[0]) != 2) { output[1] = f32(id.x); }
}`

func TestServe(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	if err := os.CopyFS(dir, os.DirFS("testdata/mine")); err != nil {
		t.Fatal(err)
	}
	shader := filepath.Join(dir, "eye.wgsl")
	source := string(must(os.ReadFile(shader)))
	p := openAlone(t, serve(t, "--kernels", dir, dir)+software+"&variant=mine")
	p.sees("#own", "mine", "watched")
	p.click(runButton)
	p.sees(".entry", "wide", "fail")
	p.sees(idle)

	t.Log("the edit loop")
	write(t, shader, strings.Replace(source, "/ rows", "/ cols", 1))
	p.sees(".entry", "wide", "pass", "was fail")
	p.sees(".c-change", "%")
	p.view("edit")
	write(t, shader, strings.Replace(source, "/ rows", "/ colls", 1))
	p.sees("[data-value=compare]", "3")
	p.sees("#starter") // the save has not taken the user away
	p.view("results")
	p.sees(".reason", "eye.wgsl:5", "colls")
	p.sees(".c-change", "passed before")
	p.counts(".entry .error", 2)
	p.sees(idle)

	t.Log("stopping, when the second case would never end")
	write(t, shader, "{{if eq .rows 2}}"+source+"{{else}}"+endless+"{{end}}")
	p.sees("#progress", "1 of 2", "wide")
	p.click("[data-do=stop]")
	p.sees("#incomplete")
	p.sees(idle)
	p.counts(".entry", 1)
	p.sees(".entry", "square", "pass")
}

// The browser may draw nothing more once the stuck Worker is ended, so the notice must come first.
func TestStuckShader(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	if err := os.CopyFS(dir, os.DirFS("testdata/mine")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "eye.wgsl"), endless)
	p := openAlone(t, serve(t, "--kernels", dir, dir)+software+"&variant=mine&timeout=2s")
	p.sees("#own", "mine", "watched")
	p.until(`Worker.prototype.terminate = () => { self.shown ??= document.querySelector("#banners").textContent }`)
	p.click(runButton)
	p.until(`self.shown?.includes("restart of the browser may be needed")`)
}
