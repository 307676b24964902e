package ci

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/clitest"
)

func TestFirefoxLeavesNothingAfterAStuckShader(t *testing.T) {
	path, dir := temp(t, "result.json"), t.TempDir()
	t.Setenv("TMPDIR", dir)
	clitest.Run(t, 1, "test", cases, kernels, "--browser", "firefox", "--adapter", "software", "--filter", "seven", "--variant", "stuck",
		"--timeout", "2s", "--json", path)
	if f := results(t, path); !f.Complete {
		t.Error("no new Firefox took over")
	} else {
		clitest.Contains(t, f.Results[0].Reason, "time limit")
	}
	for _, entry := range must(os.ReadDir(dir)) {
		t.Errorf("%s is left behind", entry.Name())
	}
	for deadline := time.Now().Add(30 * time.Second); len(processesUnder(dir)) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("processes are left behind: %q", processesUnder(dir))
		}
	}
}

// processesUnder finds those whose temporary folder is inside dir.
func processesUnder(dir string) (commands []string) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/environ")) {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte("TMPDIR="+dir+"/")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			commands = append(commands, string(command))
		}
	}
	return commands
}
