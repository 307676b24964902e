package walkthrough

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

func TestSortsAreHostPrograms(t *testing.T) {
	inEmptyFolder(t, examples+"/sort")
	// One without its clear and one without its swap show that both are carried out.
	for name, step := range map[string]string{"no-clear": `{ "clear": "counts" },`, "no-swap": ",\n          { \"swap\": [\"sorted\", \"spare\"] }"} {
		must(t, os.CopyFS("sort/"+name, os.DirFS("sort/radix")))
		edit(t, "sort/"+name+"/manifest.json", step, "")
		edit(t, "sort/"+name+"/manifest.json", `"radix"`, `"`+name+`"`)
	}
	wgslbench(t, 1, "test --kernels sort sort --filter seven --random 0 --json all.json")
	f := results(t, "all.json")
	expect(t, f, "Sort/seven", "no-clear", result.Fail)
	expect(t, f, "Sort/seven", "no-swap", result.Fail, "are wrong")
	expect(t, f, "Sort/seven", "radix", result.Pass)
	if steps := expect(t, f, "Sort/seven", "bitonic", result.Pass).Plan.Steps; len(steps) != 6 || steps[5].Name != "bitonic.wgsl stage=2 pass=2" {
		t.Errorf("%d steps, ending with %q", len(steps), steps[len(steps)-1].Name)
	}
}

func TestIndirectDispatchesAndImmediates(t *testing.T) {
	inEmptyFolder(t, filepath.Join(testdata, "diagonal"))
	wgslbench(t, 0, "test --kernels diagonal diagonal --filter wide --random 0 --json all.json")
	f := results(t, "all.json")
	expect(t, f, "EyeLike/wide", "indirect", result.Pass)
	if _, has := f.Environment.Limits["maxImmediateSize"]; has {
		expect(t, f, "EyeLike/wide", "immediates", result.Pass)
	} else {
		expect(t, f, "EyeLike/wide", "immediates", result.Skip, "maxImmediateSize")
	}
}

func TestAKernelLivesInAWebApp(t *testing.T) {
	inEmptyFolder(t)
	wgslbench(t, 0, "new bench --from EyeLike/plain")
	write(t, "public/manifest.json", `{"name": "An app", "start_url": "/"}`)
	write(t, "src/eye.wgsl", `{{include "body.wgsl"}}`)
	must(t, os.Rename("bench/plain.wgsl", "src/body.wgsl"))
	edit(t, "bench/manifest.json", "plain.wgsl", "../src/eye.wgsl")

	clitest.Contains(t, wgslbench(t, 2, "list --kernels bench bench"), "--allow-outside permits that")
	wgslbench(t, 0, "list --kernels bench bench --allow-outside")
	clitest.Contains(t, wgslbench(t, 0, "list --kernels . . --allow-outside"), "public/manifest.json: passed over")
	clitest.Contains(t, wgslbench(t, 2, "test --random 0 --kernels bench bench --allow-outside --html src/body.wgsl"), "src/body.wgsl")
}
