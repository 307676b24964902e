package page

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

const withoutWebGPU = `Object.defineProperty(navigator, "gpu", { value: undefined });`

// resultFile is a run of 160 cases with 1.3 MB of WGSL, from a day of January. The first three take so many times longer.
func resultFile(t *testing.T, name string, day int, slower float64) string {
	f := &result.File{Format: 1, Complete: true, Started: fmt.Sprintf("2026-01-%02dT00:00:00Z", day), Ceilings: result.Ceilings{DispatchUs: 2, CopyGBs: 100, F32Gflops: 1000}}
	for i := range 160 {
		us := 10 * float64(i+1)
		if i < 3 {
			us *= slower
		}
		f.Results = append(f.Results, result.Entry{
			Op: "Op", Case: fmt.Sprint("c", i), Variant: "v", Status: result.Pass, MedianUs: us, Work: result.Work{Bytes: 1e4 * float64(i+1), Flops: 1e4},
			Plan: &plan.Plan{Program: program.Program{Steps: []program.Command{{Code: strings.Repeat("let x = 1;", 800)}}}},
		})
	}
	return write(t, filepath.Join(t.TempDir(), name), string(must(json.Marshal(f))))
}

func TestResultFiles(t *testing.T) {
	p := open(t, staticSite(t, withoutWebGPU))

	t.Log("what the first release stored is carried over")
	p.evaluate("Object.assign(localStorage, %s)", must(os.ReadFile("../../../internal/page/history/testdata/format1.json")))
	p.sees("#tabs")
	p.reload()
	p.sees("[data-value=compare]", "2")
	p.until(`!Object.keys(localStorage).some(key => key.startsWith("wgslbench.run."))`)

	t.Log("an opened file shows, and the older of two is the base")
	p.drop(resultFile(t, "main.json", 1, 1))
	p.sees("[name=show] :checked", "main.json")
	p.download("md")
	must(os.Stat(filepath.Join(p.downloads, "wgslbench-main.md")))
	p.drop(resultFile(t, "branch.json", 2, 1.5))
	p.sees("#compared", "Regression", "branch.json against the base main.json", "3 slower")
	p.fill("#threshold", "60")
	p.sees("#compared", "No regression", "threshold 60%")
	p.click("[data-do=swap]")
	p.reload()
	p.sees("#compared", "main.json against the base branch.json", "threshold 60%")

	t.Log("a point leads to its row, behind Show more or filtered out")
	p.counts("#line-159", 0)
	p.evaluate(`document.querySelector(".mark[data-value=line-159]").click()`)
	p.inView("#line-159")
	p.click("[name=notable]")
	p.counts("#line-100", 0)
	p.evaluate(`document.querySelector(".mark[data-value=line-100]").click()`)
	p.inView("#line-100")

	t.Log("an error comes into view")
	p.drop(write(t, filepath.Join(t.TempDir(), "cut.json"), `{"format": 1, "complete": true, "results": [{"op`))
	p.sees(".notice", "cut.json", "truncated")
	p.inView(".notice")

	t.Log("files of one name and one start stay apart, and all are stored whole")
	p.drop(resultFile(t, "result.json", 3, 1), resultFile(t, "third.json", 4, 0.5))
	p.sees("#lineup", "third.json")
	p.drop(resultFile(t, "result.json", 3, 2))
	p.sees("#lineup thead", "result.json (2)")
	p.sees("#trend .mark")
	p.sees(".fastest")
	p.reload()
	p.counts(".run", 7)
	p.click("[aria-label='Show main.json']")
	if f := must(result.Parse(must(os.ReadFile(p.download("json"))))); len(f.Results[159].Plan.Steps[0].Code) != 8000 {
		t.Error("main.json has lost its WGSL")
	}

	t.Log("the ceilings are named in the legend, and what the file lacks is not shown as 0")
	p.sees(".legend", "float32 1.00 TFLOP/s")
	p.click(".entry .opener")
	p.sees(".detail", "Median")
	p.until(`!/±0\.0%%|\b0 × 0|Worst error/.test(document.querySelector("#entry-0").textContent)`)

	t.Log("Back stays on the page")
	p.evaluate("history.back()")
	p.sees("#compare-view")
	p.click("[aria-label='Show Run 1']")
	p.click(".entry:has(.fail) .opener")
	p.sees(".detail .code", "id.x / rows")
}

func TestCaseFiles(t *testing.T) {
	site := staticSite(t, withoutWebGPU)
	p := open(t, site+"?case=EyeLike/gone")
	p.sees("#gone", "EyeLike/gone")
	p.sees("#summary", "0 of")

	t.Log("a file with no operator has no valid case")
	p.drop(write(t, filepath.Join(t.TempDir(), "bare.json"), `{"cases": [{"name": "a", "inputs": {"what": {"dtype": "float32", "shape": [2]}}}]}`))
	p.sees("#problems", `add "op" to the file, with one of`)
	p.sees("#cases", "no valid case")
	p.click("[data-do=remove]")

	t.Log("pastes add up, and can be saved")
	for _, name := range []string{"first", "second"} {
		p.click("#pasting")
		p.fill("[name=pasted]", oneCase(name))
		p.click("[data-do=add-pasted]")
		p.sees(".case", name)
		p.counts("#paste", 0)
	}
	p.counts(".case", 2)
	if saved := must(os.ReadFile(p.saves("[data-do=save-pasted][data-value='pasted-2.json']", "pasted-2.json"))); string(saved) != oneCase("second") {
		t.Errorf("saved %s", saved)
	}

	t.Log("a folder opened again loses what was deleted")
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.json"), oneCase("stays"))
	deleted := write(t, filepath.Join(dir, "b.json"), oneCase("goes"))
	p.drop(dir)
	p.counts(".case", 4)
	if err := os.Remove(deleted); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#folder"), []string{dir}))
	p.counts(".case", 3)

	t.Log("a run that the browser has no room for")
	must(chromedp.Call(p.ctx, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: p.evaluate("origin"), QuotaSize: new(1.0)}))
	p.drop(resultFile(t, "large.json", 1, 1))
	p.sees(".notice", "large.json will not survive a reload", "Quota")
	p.sees(".entry", "c0")
}
