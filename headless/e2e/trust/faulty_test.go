package trust

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// noFault makes a faulty shader right, which shows that a failure comes from the fault alone.
const noFault = "none"

// faultySteps binds each shader of testdata/faulty. Some faults count calls in the scratch tensor.
var faultySteps = map[string]string{
	"MatMulBnb4": `"reads": ["aT", "bT", "absmaxT"], "writes": ["yT", "calls"], "bounds": ["yT"], "groups": ["ceilDiv(M * N + 1, 64)"]`,
	"EyeLike":    `"reads": ["input"], "writes": ["output", "calls"], "groups": ["ceilDiv(rows * cols, 64)"]`,
	"GatherBlockQuantized": `"reads": ["dataT", "indicesT", "scalesT", "zeroPointsT"], "writes": ["outputT"],
		"groups": ["ceilDiv(numel(shapes.outputT), 64)"]`,
	"MRotaryEmbedding": `"reads": ["x", "positionIds", "cos", "sin"], "writes": ["y"], "groups": ["ceilDiv(numel(shapes.y), 64)"]`,
	"CausalConvWithState": `"reads": ["inputT", "weightT"], "writes": ["pastStateT", "outputT", "presentStateT"],
		"groups": ["ceilDiv(B * C, 64)"]`,
}

// variant is an operator's faulty shader with one fault. Extra is more of its manifest entry.
type variant struct{ name, fault, extra string }

func faultyFolder(operator string, variants ...variant) fstest.MapFS {
	var entries []string
	for _, v := range variants {
		entries = append(entries, fmt.Sprintf(`{"name": %q, "let": {"fault": "'%s'"}, %s
			"scratch": {"calls": {"dtype": "uint32", "count": 1000}}, "steps": [{"shader": "faulty.wgsl", %s}]}`,
			v.name, v.fault, v.extra, faultySteps[operator]))
	}
	return fstest.MapFS{
		"faulty.wgsl":   {Data: must(os.ReadFile(path.Join("testdata/faulty", operator+".wgsl")))},
		"manifest.json": {Data: fmt.Appendf(nil, `{"op": %q, "variants": [%s]}`, operator, strings.Join(entries, ","))},
	}
}

// runFaulty runs one variant beside the built-in ones, whose plain is then the reference.
func runFaulty(t *testing.T, s *runner.Session, call *op.Call, v variant) result.Entry {
	t.Helper()
	v.name = "faulty"
	lib, problems := library.Load(library.Folder{Dir: "test", Files: faultyFolder(call.Case.Op, v)})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	s.Library, s.Variant = lib, v.name
	return run(t, s, call)[0]
}

// runInstead runs variants in place of the built-in ones.
func runInstead(t *testing.T, s *runner.Session, call *op.Call, variants ...variant) []result.Entry {
	t.Helper()
	lib, problems := library.LoadWith(faultyFolder(call.Case.Op, variants...))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	s.Library, s.Variant = lib, result.AllVariants
	return run(t, s, call)
}

// expect wants a status and words of its reason. Only a pass may have a time.
func expect(t *testing.T, e result.Entry, status result.Status, words ...string) {
	t.Helper()
	if e.Status != status {
		t.Fatalf("%s, %s: got %s (%s), want %s", e.ID(), e.Variant, e.Status, e.Reason, status)
	}
	if status != result.Pass && (e.MedianUs != 0 || len(e.SamplesUs) > 0 || e.Check != nil) {
		t.Errorf("%s has a time of %v µs or the evidence %v", status, e.MedianUs, e.Check)
	}
	for _, word := range words {
		if !strings.Contains(e.Reason, word) {
			t.Errorf("the reason lacks %q: %s", word, e.Reason)
		}
	}
}
