package trust

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// noFault makes a faulty shader right, which shows that a failure comes from the fault alone.
const noFault = "none"

// wrongKernels is an item of an operator's testdata/wrong.json: a shader that reads the value
// `fault`, and the faults that it can have. Some count calls in the scratch tensor `calls`.
type wrongKernels struct {
	Op     string
	Step   json.RawMessage
	Extra  json.RawMessage // an object with more of the variant's manifest entry
	Faults []wrongKernel
	dir    string
}

// wrongKernel must fail a case of its operator's testdata/cases.json, with these words in the message.
type wrongKernel struct {
	Fault, Case string
	Says        []string
}

var allWrongKernels = sync.OnceValue(func() (all []wrongKernels) {
	for _, file := range must(filepath.Glob(operatorData + "wrong.json")) {
		var items []wrongKernels
		if err := json.Unmarshal(must(os.ReadFile(file)), &items); err != nil {
			panic(fmt.Errorf("%s: %w", file, err))
		}
		for _, item := range items {
			item.dir = filepath.Dir(file)
			all = append(all, item)
		}
	}
	return all
})

func allFaults() (faults []wrongKernel) {
	for _, w := range allWrongKernels() {
		faults = append(faults, w.Faults...)
	}
	return faults
}

// variant is an operator's faulty shader with one fault. Extra is more of its manifest entry.
type variant struct{ name, fault, extra string }

func faultyFolder(operator string, variants ...variant) fstest.MapFS {
	all := allWrongKernels()
	w := all[slices.IndexFunc(all, func(w wrongKernels) bool { return w.Op == operator })]
	extra := ""
	if len(w.Extra) > 0 {
		extra = string(w.Extra[1:len(w.Extra)-1]) + ","
	}
	var entries []string
	for _, v := range variants {
		entries = append(entries, fmt.Sprintf(`{"name": %q, "let": {"fault": "'%s'"}, %s
			"scratch": {"calls": {"dtype": "uint32", "count": 1000}}, "steps": [%s]}`, v.name, v.fault, extra+v.extra, w.Step))
	}
	folder := fstest.MapFS{"manifest.json": {Data: fmt.Appendf(nil, `{"op": %q, "variants": [%s]}`, operator, strings.Join(entries, ","))}}
	for _, shader := range must(filepath.Glob(w.dir + "/*.wgsl")) {
		folder[filepath.Base(shader)] = &fstest.MapFile{Data: must(os.ReadFile(shader))}
	}
	return folder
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
