package walkthrough

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

// nextCommand finds the command that new tells the user to run.
func nextCommand(t *testing.T, out string) string {
	t.Helper()
	m := regexp.MustCompile(`(?m)^  wgslbench (.*)$`).FindStringSubmatch(out)
	if m == nil {
		t.Fatalf("no next command in:\n%s", out)
	}
	return m[1]
}

// One timed run serves all that needs one, since measuring the ceilings takes a while.
func TestOwnKernelsAreTimed(t *testing.T) {
	inEmptyFolder(t, examples+"/q4-matvec")
	next := nextCommand(t, wgslbench(t, 0, "new my-op"))
	wgslbench(t, 0, "new main --from EyeLike/plain")
	wgslbench(t, 0, "new pr --from ai.onnx.eyelike/plain")
	wgslbench(t, 0, "new lonely")
	edit(t, "lonely/manifest.json", `"name": "plain"`, `"name": "other", "prefer": false`)

	// Nothing of lonely can be checked, so the run is not green.
	out := wgslbench(t, 3, next+" --kernels main --kernels pr main --kernels q4-matvec q4-matvec --kernels lonely lonely"+
		" --filter MyOp/known|bytes|two-rows|Lonely/random --time-unchecked --json run.json")
	f := results(t, "run.json")
	for _, want := range [][2]string{{"MyOp/known-values", "fast"}, {"EyeLike/bytes", "main:my-plain"}, {"EyeLike/bytes", "pr:my-plain"}} {
		if !expect(t, f, want[0], want[1], result.Pass).Timed() {
			t.Errorf("%v has no time", want)
		}
	}
	for _, e := range f.Results {
		if own := strings.Contains(e.Variant, "my-"); e.Op == "EyeLike" && e.Default == own {
			t.Errorf("%s: default is %v", e.Variant, e.Default)
		}
	}
	if n := strings.Count(out, "pass  bytes"); n != 3 {
		t.Errorf("%d variants ran, want the built-in default and both copies:\n%s", n, out)
	}
	if e := expect(t, f, "Q4MatVec/two-rows", "repacked", result.Pass); e.PrepareUs <= 0 {
		t.Error("the prepare step has no time")
	}
	if e := expect(t, f, "Lonely/random-255x1023", "fast", result.Skip, "unchecked"); !e.Timed() || !e.Unchecked {
		t.Errorf("with --time-unchecked: time %v, marked %v", e.MedianUs, e.Unchecked)
	}
	clitest.Contains(t, out, "float16 scales", "prepare")
}

func TestNewNeverOverwrites(t *testing.T) {
	inEmptyFolder(t)
	write(t, "mine/plain.wgsl", "my work")
	clitest.Contains(t, wgslbench(t, 2, "new mine"), "plain.wgsl is there already")
	if entries, _ := os.ReadDir("mine"); len(entries) != 1 || read(t, "mine/plain.wgsl") != "my work" {
		t.Errorf("the folder changed: %v", entries)
	}
}

func TestNewRefusesBadUsage(t *testing.T) {
	inEmptyFolder(t)
	for line, want := range map[string]string{
		"new":                          "takes one folder",
		"new a b":                      "takes one folder",
		"new a --from EyeLik/plain":    `did you mean "EyeLike"`,
		"new a --from EyeLike":         "EyeLike/plain",
		"new a --from EyeLike/missing": "EyeLike/plain",
		"new a --from=":                "unknown operator",
	} {
		clitest.Contains(t, wgslbench(t, 2, line), want)
	}
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("files were written: %v", entries)
	}
}

func TestShellHelp(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		clitest.Contains(t, wgslbench(t, 0, "completion "+shell), "wgslbench")
	}
	clitest.Contains(t, wgslbench(t, 0, "__complete new dir --from Eye"), "EyeLike/plain")
	clitest.Contains(t, wgslbench(t, 0, "__complete export Eye"), "EyeLike/")
	clitest.Contains(t, wgslbench(t, 0, "--version"), "wgslbench version ")
}

func TestAKernelFolderGivenOnlyAsAPathIsPointedOut(t *testing.T) {
	inEmptyFolder(t)
	wgslbench(t, 0, "new all/mine --from EyeLike/plain")
	clitest.Contains(t, wgslbench(t, 0, "list all/mine"), "--kernels all/mine adds its kernels")
	if out := wgslbench(t, 0, "list --kernels all all/mine"); strings.Contains(out, "warning") {
		t.Errorf("the kernels are loaded, and yet:\n%s", out)
	}
}
