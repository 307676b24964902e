package walkthrough

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/cli"
	"example.com/wgslbench/headless/internal/clitest"
)

func TestWatch(t *testing.T) {
	inEmptyFolder(t)
	clitest.Contains(t, wgslbench(t, 2, "run --watch"), "something to watch")
	wgslbench(t, 0, "new my-op")

	ctx, interrupt := context.WithTimeout(t.Context(), 4*time.Minute)
	defer interrupt()
	output, pipe := io.Pipe()
	status := make(chan int, 1)
	go func() {
		// The result file lies among the watched ones, and must not start a run.
		status <- cli.Main(ctx, strings.Fields("run --watch --kernels my-op my-op --filter known --json my-op/last.json"), pipe, pipe)
		_ = pipe.Close()
	}()
	lines := bufio.NewScanner(output)
	all := ""
	untilWaiting := func() (text string) {
		for lines.Scan() {
			if text += lines.Text() + "\n"; strings.HasPrefix(lines.Text(), "Watching") {
				all += text
				return text
			}
		}
		t.Fatalf("the command ended:\n%s%s", all, text)
		return ""
	}
	save := func(path, old, replacement string) string {
		start := time.Now()
		edit(t, path, old, replacement)
		defer func() { t.Logf("%s: %v", replacement, time.Since(start)) }()
		return untilWaiting()
	}

	clitest.Contains(t, untilWaiting(), "1 passed")
	clitest.Contains(t, save("my-op/fast.wgsl", "alpha * values", "values * alpha"), "1 passed", "Against the last run", "s → ", "%, ")
	clitest.Contains(t, save("my-op/fast.wgsl", "values * alpha", "values * beta"), "my-op/fast.wgsl:9", "pass → error")
	clitest.Contains(t, save("my-op/manifest.json", `"steps"`, `"step"`), "my-op/manifest.json:22", `did you mean "steps"`)
	clitest.Contains(t, save("my-op/manifest.json", `"step"`, `"steps"`), "error → error")
	clitest.Contains(t, save("my-op/fast.wgsl", "beta", "alpha"), "error → pass; since it last had a time")
	clitest.Contains(t, save("my-op/cases.json", "\n", "\n\n"), "same shaders")
	clitest.Contains(t, save("my-op/cases.json", "[-1, -0.5,", "[-1, -0.75,"), "1 failed", "pass → fail")

	interrupt()
	rest, _ := io.ReadAll(output)
	if got := <-status; got != 130 {
		t.Errorf("status %d after an interrupt, want 130\n%s", got, rest)
	}
	if n := strings.Count(all, "Running on"); n != 1 {
		t.Errorf("%d browsers were started", n)
	}
	if f := results(t, "my-op/last.json"); len(f.Results) != 1 || f.Count().Fail != 1 {
		t.Errorf("the result file is not that of the last run: %+v", f.Count())
	}
}
