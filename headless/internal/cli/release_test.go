package cli_test

import (
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench"
	"example.com/wgslbench/cases"
	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
	"example.com/wgslbench/internal/run/tune"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/kernels"
	"example.com/wgslbench/web"
)

// The files in testdata/release stand for those that users have stored.
var release, _ = filepath.Abs("../../../testdata/release")

// latest has what the release a9ba723 was the first to store.
var latest = release + "/a9ba723"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestReleasedCommandsAndFlags(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile(release+"/commands.txt"))) + string(must(os.ReadFile(latest+"/commands.txt")))) {
		words := strings.Fields(line)
		help := clitest.Run(t, 0, words[0], "--help").Stdout
		clitest.Contains(t, help, "wgslbench "+words[0])
		for _, flag := range words[1:] {
			name, takesValue := strings.CutSuffix(flag, "=")
			listed := regexp.MustCompile(`(?m)^ +(?:-\w, )?` + name + `( \S+)?  `).FindStringSubmatch(help)
			if listed == nil || (listed[1] != "") != takesValue {
				t.Errorf("%s has lost %s", words[0], flag)
			}
		}
	}
	clitest.Contains(t, clitest.Run(t, 0, "--version").Stdout, "wgslbench version ")
}

func TestReleasedURLParameters(t *testing.T) {
	q, problems := query.Parse("?operator=A,B&preset=smoke&dtype=float16&without=subgroups&case=A/b,c&filter=x&variant=all" +
		"&cache=cold&limits=default&adapter=software&view=compare&primary=1&builtin=1&timeout=30s")
	got := fmt.Sprint(q.Operators, q.Presets, q.DTypes, q.Without, q.Cases,
		[]string{q.Filter, q.Variant, q.Cache, q.Limits, q.Adapter, q.View}, q.Primary, q.Builtin, q.Timeout)
	if got != "[A B] [smoke] [float16] [subgroups] [A/b,c] [x all cold default software compare] true true 30s" || problems != nil {
		t.Errorf("got %s, %v", got, problems)
	}
	for _, others := range []string{"view=cases&cache=warm&limits=adapter&adapter=auto", "view=results"} {
		if _, problems := query.Parse(others); problems != nil {
			t.Error(problems)
		}
	}
}

func TestReleasedGoNames(t *testing.T) {
	for path, files := range map[string]embed.FS{
		"wasm/main.go": wgslbench.Sources, "MatMulBnb4.json": cases.Files, "MatMulBnb4/manifest.json": kernels.Files,
		"site/index.html": web.Site, "templates/report.html": web.Templates, "site/base.css": web.Style,
	} {
		if _, err := files.ReadFile(path); err != nil {
			t.Error(err)
		}
	}
}

// releasedFolder loads a kernel folder with its cases.
func releasedFolder(t *testing.T, dir string) (*library.Library, []*op.Call) {
	t.Helper()
	lib, problems := library.Load(library.Folder{Dir: "own", Files: os.DirFS(dir)})
	s := suite.New(lib, "")
	s.Add(suite.File{Name: "cases.json", Data: must(os.ReadFile(dir + "/cases.json"))})
	if problems = slices.DeleteFunc(append(problems, s.Problems...), func(p jsondoc.Problem) bool { return p.Note }); len(problems) > 0 {
		t.Fatalf("%s: %v", dir, problems)
	}
	return lib, s.Calls
}

func TestReleasedKernelFoldersArePlanned(t *testing.T) {
	dirs := append(must(filepath.Glob(release+"/[ce]*s/*")), release+"/my-op")
	dirs = append(dirs, must(filepath.Glob(latest+"/kernels/*"))...)
	if len(dirs) != 18 {
		t.Fatalf("the folders are %v", dirs)
	}
	for _, dir := range dirs {
		lib, calls := releasedFolder(t, dir)
		for _, v := range lib.Find(calls[0].Case.Op).Variants {
			planned := v.Folder == ""
			for _, call := range calls {
				_, err := plan.Build(plan.Request{Call: call, Variant: v, Device: devicetest.Profiles()["nvidia"]})
				if planned = planned || err == nil; err != nil && !plan.IsUnfit(err) {
					t.Errorf("%s: %s on %s: %v", dir, v.Name, call.Case.Name, err)
				}
			}
			if !planned {
				t.Errorf("%s: %s takes none of its cases", dir, v.Name)
			}
		}
	}
}

// holds fails the test for each value in the old JSON that the new lacks. Fields may be added.
func holds(t *testing.T, place string, old, now any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name := range old {
			holds(t, place+"."+name, old[name], fields[name])
		}
	case []any:
		items, ok := now.([]any)
		if !ok || len(items) != len(old) {
			t.Errorf("%s has %d items, and had %d", place, len(items), len(old))
			return
		}
		for i := range old {
			holds(t, fmt.Sprint(place, ".", i), old[i], items[i])
		}
	default:
		if old != now {
			t.Errorf("%s is %v, and was %v", place, now, old)
		}
	}
}

func decoded(t *testing.T, data []byte) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal(data, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	for file, name := range map[string]string{release + "/result.json": "known-values", latest + "/result.json": "Swish", latest + "/model-result.json": "model-0"} {
		again := clitest.Run(t, 0, "report", file, "--json", "-").Stdout
		holds(t, "result", decoded(t, must(os.ReadFile(file))), decoded(t, []byte(again)))
		for _, flag := range []string{"--html", "--markdown", "--junit", "--benchstat"} {
			clitest.Contains(t, clitest.Run(t, 0, "report", file, flag, "-").Stdout, name)
		}
		clitest.Contains(t, clitest.Run(t, 0, "compare", file, file).Stdout, "identical")
		clitest.Run(t, 0, "merge", file, "--known-failures", release+"/known-failures.json")
	}
}

func TestReleasedCasesAndModelsAreRead(t *testing.T) {
	got := listed(t, latest+"/sweep.json", latest+"/imported", latest+"/model")
	clitest.Contains(t, got, "MatMulBnb4/product-M=1-T=float16", "MatMulBnb4/product-M=4-T=float32", "MatMul/model-0-1", "Tanh/model-0-2", "Model/model-0")
}

// The release had no Add, so its result is of the user's, and must not be held to the built-in one.
func TestAReleasedResultKeepsItsOwnOperator(t *testing.T) {
	out := clitest.Run(t, 2, "export", "Add/odd-length", "--from", release+"/result.json", "--out", t.TempDir())
	clitest.Contains(t, out.Stderr, "Add is not built in")
}

func TestReleasedPlansAreStillWritten(t *testing.T) {
	for _, c := range []struct{ dir, id, kernels string }{{release, "MyOp/known-values", "/my-op"}, {latest, "CacheAppend/middle-row", "/kernels/cache-append"}} {
		out := t.TempDir()
		clitest.Run(t, 0, "export", c.id, "--kernels", c.dir+c.kernels, "--from", c.dir+"/result.json", "--out", out)
		old := decoded(t, must(os.ReadFile(c.dir+"/plan.json")))
		for _, name := range []string{"version", "plannedFor", "shaderHash"} { // it was planned for another device
			delete(old, name)
		}
		holds(t, "plan", old, decoded(t, must(os.ReadFile(out+"/plan.json"))))
	}
}

func TestAReleasedTuningForAColdCacheStillApplies(t *testing.T) {
	tuning := must(tune.Parse(must(os.ReadFile(latest + "/tuning.json"))))
	ran := must(result.Parse(must(os.ReadFile(latest + "/result.json"))))
	_, calls := releasedFolder(t, latest+"/kernels/cache-append")
	if choice, _ := tuning.Find(ran, calls[0].Case); choice.Variant != "plain" || choice.Cache != result.Cold {
		t.Errorf("the choice is %+v", choice)
	}
}

func TestReleasedKnownFailuresStillExcuse(t *testing.T) {
	known, problems := demand.ReadKnown("known.json", must(os.ReadFile(release+"/known-failures.json")))
	f := &result.File{Results: []result.Entry{{Op: "GatherBlockQuantized", Case: "a", Variant: "my-variant", Status: result.Fail}}}
	f.Environment.Browser = "Firefox 153.0"
	if (&demand.Demands{Known: known}).Apply(f); len(problems) > 0 || demand.Failed(f) {
		t.Errorf("%v; %+v", problems, f.Results[0])
	}
}

func TestAReleasedTuningStillApplies(t *testing.T) {
	tuning := must(tune.Parse(must(os.ReadFile(release + "/tuning.json"))))
	ran := must(result.Parse(must(os.ReadFile(release + "/result.json"))))
	lib, calls := releasedFolder(t, release+"/copies/EyeLike-wide")
	call := calls[slices.IndexFunc(calls, func(c *op.Call) bool { return c.Case.Name == "bytes" })]
	choice, found := tuning.Find(ran, call.Case)
	v, exists := lib.Find("EyeLike").Variant(choice.Variant)
	if !found || !exists {
		t.Fatalf("the choice is %+v", choice)
	}
	if p, err := plan.Build(plan.Request{Call: call, Variant: v, Device: ran.Environment.Info, Tunables: choice.Tunables}); err != nil || p.Tunables["workgroupSize"] != 64 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAReleasedTuningIsExported(t *testing.T) {
	out, from := t.TempDir(), []string{release + "/copies/EyeLike-wide", "--tuning", release + "/tuning.json"}
	clitest.Run(t, 0, append([]string{"export", "EyeLike/bytes", "--out", out}, from...)...)
	clitest.Contains(t, string(must(os.ReadFile(out+"/plan.json"))), `"variant": "wide"`, `"workgroupSize": 64`)
	_, calls := releasedFolder(t, from[0])
	clitest.Contains(t, clitest.Run(t, 2, append([]string{"export", calls[0].Case.ID()}, from...)...).Stderr, "has no choice for")
}
