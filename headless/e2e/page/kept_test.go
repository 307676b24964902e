package page

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/wgslbench/headless/internal/clitest"
)

// These tests hold the page to losing nothing, and to mixing nothing up.

func oneCase(name string) string {
	return fmt.Sprintf(`{"op": "EyeLike", "cases": [{"name": %q, "inputs": {"input": {"dtype": "float32", "shape": [4, 4]}}}]}`, name)
}

// loose writes a file in a folder of its own.
func loose(t *testing.T, name, text string) string {
	return write(t, filepath.Join(t.TempDir(), name), text)
}

func TestANewSiteTakesNothingFromTheCache(t *testing.T) {
	sites := []http.Handler{http.FileServerFS(siteFiles(withoutWebGPU)), http.FileServerFS(siteFiles(""))}
	var version atomic.Int32
	p := open(t, host(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600") // as a browser assumes of old files on a plain server
		sites[version.Load()].ServeHTTP(w, r)
	}))+software)
	p.sees("#no-device")
	version.Add(1)
	p.reload()
	p.sees("[data-do=quick]:enabled")
}

func TestDroppedFilesAreKeptApart(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU))
	p.sees("#cases")

	t.Log("a ticked case is run although a filter hides it")
	p.click("[name=case][value='EyeLike/eyelike-f32-2048-square']")
	p.click("[name=operator][value=Softmax]")
	p.sees("#summary", "1 of ", "1 of them hidden")
	p.sees("#command", "eyelike-f32-2048-square")

	t.Log("two case files of one name, one by one and together")
	first, second := loose(t, "bench.json", oneCase("first")), loose(t, "bench.json", oneCase("second"))
	for _, drops := range [][][]string{{{first}, {second}}, {{first, second}}} {
		for _, files := range drops {
			p.do(chromedp.SetUploadFiles(chromedp.CSS("#files"), files))
			p.sees(".case", "first")
		}
		p.sees(".case", "second")
		p.sees("#summary", "2 of 2")
		p.counts("#problems", 0)
		for left := 1; left >= 0; left-- {
			p.click("[data-do=remove]")
			p.counts("[data-do=remove]", left)
		}
	}

	t.Log("a paste with a mistake stays, and its correction takes its place")
	pasted := strings.Replace(oneCase("right"), "}]}", `}, {"name": "other", "inputs": {"input": {"dtype": "flaot32", "shape": [2, 2]}}}]}`, 1)
	p.click("#pasting")
	p.fill("[name=pasted]", pasted)
	p.click("[data-do=add-pasted]")
	p.sees("#problems", "flaot32")
	p.until(`document.querySelector("[name=pasted]").value == %q`, pasted)
	p.fill("[name=pasted]", strings.Replace(pasted, "flaot32", "float32", 1))
	p.click("[data-do=add-pasted]")
	p.sees("#summary", "2 of 2")
	p.counts("#problems, #paste", 0)

	t.Log("a model does not get the weights of another")
	p.drop(loose(t, "model.onnx", twoLayers()), loose(t, "w", strings.Repeat("\x00\x00\xc0\x3f", 100)))
	p.until(`/4 nodes · [\d.]+ KiB$/m.test(document.querySelector("#own-models").innerText)`)
	p.drop(loose(t, "model.onnx", twoLayers()))
	p.sees("#own-models", "generated weights")

	t.Log("a kernel's download has its data, after a reload too")
	p.drop("testdata/mine")
	p.sees("#own", "mine")
	p.view("edit")
	p.click("[data-do=copy-folder]")
	p.until(`localStorage["wgslbench.draft.mine"]?.includes('"data":{')`)
	p.reload()
	dir := filepath.Join(p.unzip("[data-do=download-draft]"), "mine")
	if string(must(os.ReadFile(filepath.Join(dir, "eye.npy")))) != string(must(os.ReadFile("testdata/mine/eye.npy"))) {
		t.Error("eye.npy has changed")
	}
	clitest.Run(t, 0, "list", "--kernels", dir, dir)
}

func TestRunsAndTheirLineUpAreKept(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU))
	p.sees("#tabs")
	file := func(day int) string {
		return loose(t, fmt.Sprint(day, ".json"), fmt.Sprintf(`{"format": 1, "complete": true, "started": "2026-01-0%dT00:00:00Z",
			"results": [{"op": "Op", "case": "c", "variant": "v", "status": "pass", "medianUs": %[1]d}]}`, day))
	}
	p.drop(file(1), file(2), file(3), file(4))
	p.fill("[aria-label='The side of 3.json']", "base")
	p.sees("#compared", "against the base 3.json")

	t.Log("a fifth joins the line-up of an earlier visit")
	p.reload()
	p.sees("#compared")
	p.drop(file(5))
	p.sees("#compared", "5.json against the base 3.json", "1.json against the base 3.json")
	p.sees("#lineup", "3.00× faster")

	t.Log("a double click removes one run, which can be brought back")
	p.click("[aria-label='Remove 4.json']")
	p.counts(".run.removed :focus", 1)
	spot := must(chromedp.Run(p.ctx, chromedp.Evaluate[[2]float64]("spot")))
	p.do(chromedp.MouseClickXY(spot[0], spot[1]))
	p.click("[aria-label='Undo the removal of 4.json']")
	p.counts(".run.removed", 0)
	p.sees("[aria-label='The side of 4.json']:focus")
	p.reload()
	p.counts(".run", 5)
	p.sees("#compared", "4.json against the base 3.json")

	t.Log("a threshold that is none gives way to the one that holds")
	p.click("#threshold")
	p.press("a")
	p.do(chromedp.KeyEvent("-3\t"))
	p.until(`document.querySelector("#threshold").value == "5"`)
}

func TestANewRunHasOneBase(t *testing.T) {
	p := open(t, staticSite(t, "")+software)
	run := func(name string) {
		p.click(runButton)
		p.sees("[name=show] :checked", name)
		p.sees(idle)
	}
	cases := loose(t, "cases.json", oneCase("c"))
	p.sees("#cases")
	p.drop(cases)
	p.sees("#summary", "1 of 1")
	run("Run 1")
	run("Run 2")

	t.Log("neither an older run nor a file from another GPU becomes the base by being looked at")
	p.drop(loose(t, "other.json", `{"format": 1, "complete": true, "started": "2020-01-01T00:00:00Z", "environment": {"adapter": "another"},
		"results": [{"op": "EyeLike", "case": "c", "variant": "wide", "status": "pass", "medianUs": 1}]}`))
	p.sees("[name=show] :checked", "other.json")
	p.view("compare")
	p.click("[aria-label='Show Run 1']")
	run("Run 3")
	p.sees("#against", "Run 3 against the base Run 2")
	p.sees("thead .c-change", "vs Run 2")
}
