package trust

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/web"
)

// rig is a browser whose engine has testdata/sabotage.js beside it.
type rig struct {
	server *server.Server
	engine *browser.Engine
}

// shared is started by the first test that needs it.
var shared *rig

func TestMain(m *testing.M) {
	status := clitest.InBrowsers(m)
	if shared != nil {
		shared.close()
	}
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startRig(t testing.TB, program string) *rig {
	t.Helper()
	r := &rig{server: must(server.Start(must(module.Files(context.Background(), io.Discard)), 0))}
	worker := slices.Concat(must(os.ReadFile("testdata/sabotage.js")), must(fs.ReadFile(web.Site, "site/worker.js")))
	r.server.Handle("GET /worker.js", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(worker)
	}))
	var err error
	config := browser.Config{Choice: must(browser.Choose(program, false)), Adapter: browser.Software}
	if r.engine, err = browser.Start(context.Background(), r.server, config, func(*browser.Engine) error { return nil }); err != nil {
		r.server.Close()
		t.Fatal(err)
	}
	return r
}

func (r *rig) close() {
	r.engine.Close()
	r.server.Close()
}

// open opens a new device, with the built-in kernels. The sanitizer is off, so that it cannot stand in for a check on the GPU.
func (r *rig) open(t testing.TB, settings result.Settings) *runner.Session {
	t.Helper()
	settings.Sanitize = result.SanitizeOff
	s, err := runner.Open(t.Context(), r.engine, builtins(t), runner.Options{Settings: settings, Software: true, DataURL: r.server.DataURL})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func open(t testing.TB, settings result.Settings) *runner.Session {
	t.Helper()
	if shared == nil {
		shared = startRig(t, "chrome")
	}
	return shared.open(t, settings)
}

var everyVariant = result.Settings{Variant: result.AllVariants}

var loadBuiltins = sync.OnceValues(func() (*library.Library, jsondoc.Problems) { return library.Load() })

func builtins(t testing.TB) *library.Library {
	t.Helper()
	lib, problems := loadBuiltins()
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return lib
}

func load(t testing.TB, file []byte) []*op.Call {
	t.Helper()
	s := suite.New(builtins(t), "")
	s.Add(suite.File{Name: t.Name(), Data: file})
	if err := s.Problems.Err(); err != nil || len(s.Calls) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return s.Calls
}

// operatorData matches the folders in which the operators keep their test cases and wrong kernels.
const operatorData = "../../../kernels/*/testdata/"

// testCases is the cases of every operator's testdata/cases.json.
func testCases(t testing.TB) (calls []*op.Call) {
	t.Helper()
	for _, file := range must(filepath.Glob(operatorData + "cases.json")) {
		calls = append(calls, load(t, must(os.ReadFile(file)))...)
	}
	return calls
}

// named finds a test case.
func named(t testing.TB, name string) *op.Call {
	t.Helper()
	calls := testCases(t)
	i := slices.IndexFunc(calls, func(c *op.Call) bool { return c.Case.Name == name })
	if i < 0 {
		t.Fatalf("there is no case %s", name)
	}
	return calls[i]
}

func run(t testing.TB, s *runner.Session, call *op.Call) []result.Entry {
	t.Helper()
	entries, err := s.Run(t.Context(), call)
	if err != nil || len(entries) == 0 {
		t.Fatalf("%s: %d entries: %v", call.Case.ID(), len(entries), err)
	}
	return entries
}

// pass runs a case, and wants every entry to pass with every element looked at.
func pass(t testing.TB, s *runner.Session, call *op.Call) []result.Entry {
	t.Helper()
	elements := 0
	for _, output := range call.Case.Outputs {
		elements += output.Count()
	}
	entries := run(t, s, call)
	for _, e := range entries {
		// With all its optional tensors, a fused operator can have more than a software adapter binds.
		if e.Status == result.Skip && call.Origin != op.InGo && strings.Contains(e.Reason, "maxStorageBuffersPerShaderStage") {
			continue
		}
		if e.Status != result.Pass {
			t.Fatalf("%s, %s: %s: %s\n%s", e.ID(), e.Variant, e.Status, e.Reason, call.Case.Signature())
		}
		// A fused operator has no float64 reference of its own.
		fewInFloat64 := call.Origin == op.InGo && e.Check.Float64Elements < min(elements, 1000)
		if max(e.Check.Float64Elements, e.Check.PlainElements) < call.Case.Outputs[0].Count() || fewInFloat64 {
			t.Errorf("%s, %s: passed %d elements on the evidence %+v", e.ID(), e.Variant, elements, *e.Check)
		}
	}
	return entries
}
