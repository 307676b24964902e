package ci

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

func TestTwoBrowsersInAlternation(t *testing.T) {
	dir := t.TempDir()
	known := write(t, filepath.Join(dir, "known.json"), `{"format": 1, "browsers": {
		"chrome": [{"case": "*", "variant": "wrong", "reason": "it writes twos"}],
		"firefox": [{"case": "EyeLike/wide", "variant": "right", "reason": "mended since"}]}}`)
	out := clitest.Run(t, 1, "test", cases, kernels, "--shard", "1/1", "--filter", "square|wide", "--browser", "chrome,firefox",
		"--pref", "ui.example=on", "--browser-arg", "chrome:--mute-audio", "--known-failures", known,
		"--json", filepath.Join(dir, "r.json"), "--markdown", filepath.Join(dir, "r.md"), "--browser-log", filepath.Join(dir, "log"))

	clitest.Contains(t, out.Stderr, "[1/4] chrome: EyeLike/square", "[2/4] firefox: EyeLike/square", "[3/4] firefox: EyeLike/wide", "[4/4] chrome: EyeLike/wide",
		"chrome: known failure: EyeLike/square wrong", "firefox: unexpected pass: EyeLike/wide right")
	clitest.Contains(t, out.Stdout, "base: chrome", "new: firefox", "identical", "browser: Chrome")
	clitest.Contains(t, read(filepath.Join(dir, "r.md")), "## firefox against chrome", "### Known failures", "### Failures")
	clitest.Contains(t, strings.ToLower(read(filepath.Join(dir, "log"))), "headless")

	chrome, firefox := results(t, filepath.Join(dir, "r.chrome.json")), results(t, filepath.Join(dir, "r.firefox.json"))
	for _, f := range []*result.File{chrome, firefox} {
		clitest.Contains(t, statuses(f), "square plain pass", "wide right pass", "wide wrong fail")
	}
	clitest.Contains(t, statuses(firefox), "square half pass")
	clitest.Contains(t, firefox.Environment.Browser, "Firefox", "build")
	if flags := firefox.Environment.BrowserFlags; !slices.Contains(flags, `ui.example="on"`) || slices.Contains(flags, "--mute-audio") {
		t.Errorf("Firefox's flags: %q", flags)
	}
	if flags := chrome.Environment.BrowserFlags; !slices.Contains(flags, "--mute-audio") {
		t.Errorf("Chrome's flags: %q", flags)
	}
}

func TestAPrefReachesFirefox(t *testing.T) {
	out := clitest.Run(t, 3, "doctor", "--browser", "firefox", "--pref", "dom.webgpu.enabled=false")
	clitest.Contains(t, out.Stdout, "has no WebGPU", "advice")
}

func TestDoctor(t *testing.T) {
	out := clitest.Run(t, 0, "doctor", "--adapter", "software", "--browser", "testdata/no/such/firefox,chrome")
	clitest.Contains(t, out.Stdout, "cannot be run", "Chrome ", "software, not a GPU", "timestamp-query", "maxBufferSize", "timer", "advice")
}

// The frozen file's variants are in no library, so only its own shaders can have run.
func TestReplayOfAFrozenFile(t *testing.T) {
	path := temp(t, "again.json")
	out := clitest.Run(t, 1, "test", "--replay", frozen, "--without", "shader-f16", "--baseline", frozen, "--label", "today", "--fail-on-skip", "--json", path)
	clitest.Contains(t, out.Stdout, "new: today", "half: pass → skip", "identical")
	clitest.Contains(t, out.Stderr, "--fail-on-skip: EyeLike/square half")
	again := results(t, path)
	clitest.Contains(t, statuses(again), "square right pass", "square wrong fail", "square half skip")
	for _, e := range again.Results {
		if e.Status != result.Skip && !slices.ContainsFunc(results(t, frozen).Results, func(old result.Entry) bool { return old.ShaderHash == e.ShaderHash }) {
			t.Errorf("%s ran other shaders", e.Variant)
		}
	}
}

func TestReplayAndBaselineOfADefinedOperator(t *testing.T) {
	const add = root + "/examples/add"
	first := temp(t, "first.json")
	clitest.Run(t, 0, "test", "--kernels", add, add, "--variant", "plain", "--random", "0", "--shard", "1/1000", "--json", first)
	if f := results(t, first); len(f.Results) != 1 || f.Shard != "1/1000" {
		t.Fatalf("shard %q has %s", f.Shard, statuses(f))
	}
	clitest.Contains(t, clitest.Run(t, 2, "run", "--replay", first, noBrowser).Stderr, "Add is not built in", "--kernels")

	// No device is as fast as this baseline.
	fast := edited(t, first, func(f *result.File) { f.Results[0].MedianUs = 1e-100 })
	again := temp(t, "again.json")
	out := clitest.Run(t, 1, "run", "--replay", first, "--kernels", add, "--baseline", fast, "--json", again)
	clitest.Contains(t, out.Stdout, "1 passed", "1 slower", "bit-identical in 1 of 1")
	if f := results(t, again); !f.Results[0].Timed() {
		t.Error("the replay has no time")
	}
}

func TestABrowserThatEndsAtOnceIsExplained(t *testing.T) {
	program := temp(t, "firefox")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho 'libxul is missing' >&2\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	clitest.Contains(t, clitest.Run(t, 3, "test", cases, "--browser", program).Stderr, "libxul is missing")

	silent := temp(t, "program")
	if err := os.WriteFile(silent, []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	clitest.Contains(t, clitest.Run(t, 3, "test", cases, "--browser", silent).Stderr, "is it Chrome or Chromium?")
}

func TestChromeMayServeADebuggerToo(t *testing.T) {
	log := temp(t, "browser.log")
	clitest.Run(t, 0, "doctor", "--browser", "chrome", "--browser-arg=--remote-debugging-port=0", "--browser-log", log)
	clitest.Contains(t, read(log), "DevTools listening on")
}
