package walkthrough

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

var examples = filepath.Join(repository, "examples")

func TestExamplesPass(t *testing.T) {
	inEmptyFolder(t, examples)
	// The same prepare step with no declared accuracy shows that the declaration is needed.
	must(t, os.CopyFS("strict", os.DirFS("examples/q4-matvec")))
	edit(t, "strict/manifest.json", `"accuracy": { "label": "float16 scales", "boundScale": 850 },`, "")
	edit(t, "strict/manifest.json", `"repacked"`, `"undeclared"`)
	wgslbench(t, 1, "test --random 0 --kernels examples --kernels strict examples --json all.json")

	f := results(t, "all.json")
	expect(t, f, "Q4MatVec/odd-67x1120", "undeclared", result.Fail, "are wrong")
	for _, e := range f.Results {
		switch {
		case e.Variant == "undeclared":
		case e.Status == result.Skip && e.Unchecked && filepath.Base(e.Plan.Steps[0].Shader) == "plain.wgsl":
		case e.Status != result.Pass:
			t.Errorf("%s %s: %s: %s", e.ID(), e.Variant, e.Status, e.Reason)
		}
	}
	for id, variant := range map[string]string{"CacheAppend/middle-row": "in-place", "Add/column-plus-row": "plain", "Where/rows-or-fill": "plain", "Q4MatVec/two-rows": "examples:plain"} {
		if expect(t, f, id, variant, result.Pass).Check.ExpectedElements == 0 {
			t.Errorf("%s: the reference was not held to expected data", id)
		}
	}
	if n := expect(t, f, "Add/odd-length", "vec4", result.Pass).Check.PlainElements; n != 100003 {
		t.Errorf("%d elements were compared with plain, want all", n)
	}
}

func TestExamplesPassRandomCases(t *testing.T) {
	inEmptyFolder(t, examples)
	out := wgslbench(t, 0, "test --kernels examples --random 5 --seed 1 --filter ^(Add|Where|Q4MatVec)/")
	clitest.Contains(t, out, "Add: vec4 ", "Where: vec4 ", "Q4MatVec: rows ", " 0 failed")
}
