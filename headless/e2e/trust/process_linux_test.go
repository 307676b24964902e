package trust

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// patience bounds waits that end at once on an idle machine.
const patience = 2 * time.Minute

// watched is a Chrome whose process and files a test can find.
type watched struct {
	program, pidFile string
}

// watch gives browsers a temporary folder of their own. When the test ends, the
// folder must be empty, and no process may be left that was started with it.
func watch(t *testing.T) watched {
	t.Helper()
	own := t.TempDir()
	w := watched{filepath.Join(own, "chrome"), filepath.Join(own, "pid")}
	script := fmt.Sprintf("#!/bin/sh\necho $$ > '%s'\nexec '%s' \"$@\"\n", w.pidFile, must(browser.Choice{Kind: browser.Chrome}.Find()))
	if err := os.WriteFile(w.program, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	temp := must(os.MkdirTemp("", "wb")) // short, since Chrome puts a socket in it
	t.Setenv("TMPDIR", temp)
	t.Cleanup(func() {
		if !eventually(15*time.Second, func() bool { return len(processesIn(temp)) == 0 }) {
			for pid, command := range processesIn(temp) {
				t.Errorf("process %d is left behind: %.200q", pid, command)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		for _, entry := range must(os.ReadDir(temp)) {
			t.Errorf("%s is left behind", entry.Name())
		}
		_ = os.RemoveAll(temp)
	})
	return w
}

func processesIn(temp string) map[int]string {
	found := map[int]string{}
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte(temp+"/")) {
			found[must(strconv.Atoi(filepath.Base(filepath.Dir(path))))] = string(command)
		}
	}
	return found
}

func eventually(limit time.Duration, holds func() bool) bool {
	for end := time.Now().Add(limit); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

// pid is that of the latest browser, or 0.
func (w watched) pid() int {
	text, _ := os.ReadFile(w.pidFile)
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

func TestAStuckOrDeadBrowserIsReplaced(t *testing.T) {
	w := watch(t)
	r := startRig(t, w.program)
	defer r.close()
	s, call := r.open(t, result.Settings{}), named(t, "eye")
	goesOn := func(old int) {
		t.Helper()
		s.Timeout = runner.DefaultTimeout
		expect(t, runFaulty(t, s, call, variant{fault: noFault}), result.Pass)
		if w.pid() == old {
			t.Error("the browser was not replaced")
		}
	}

	first := w.pid()
	s.Timeout = 2 * time.Second
	expect(t, runFaulty(t, s, call, variant{fault: "endless"}), result.Error, "time limit of 2s")
	goesOn(first)

	second := w.pid()
	defer time.AfterFunc(time.Second, func() { _ = must(os.FindProcess(second)).Kill() }).Stop()
	expect(t, runFaulty(t, s, call, variant{fault: "endless"}), result.Error, "browser died")
	goesOn(second)
}

const twoCases = `{"op": "EyeLike", "cases": [
	{"name": "ends", "inputs": {"input": {"dtype": "float32", "shape": [2, 2]}}},
	{"name": "never-ends", "inputs": {"input": {"dtype": "float32", "shape": [3, 3]}}}]}`

func TestTheCommand(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "wgslbench")
	if out, err := exec.Command("go", "build", "-o", program, "../../cmd/wgslbench").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	kernels := faultyFolder("EyeLike",
		variant{name: "stuck", fault: "endless' if rows == 3 else 'none"}, variant{name: "mirrored", fault: "diagonal-mirrored"})
	if err := os.CopyFS(filepath.Join(dir, "kernels"), kernels); err != nil {
		t.Fatal(err)
	}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("cases.json", twoCases)
	command := func(t *testing.T, w watched, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, append([]string{"test", "--browser", w.program, "--adapter", "software", "--kernels", "kernels", "--random", "0"}, args...)...)
		cmd.Dir = dir
		return cmd
	}
	// interrupt signals a run that cannot end, once it has logged a line with the cue, or else once its browser starts.
	interrupt := func(t *testing.T, signal syscall.Signal, cue string, entries int) {
		write("result.json", "an earlier run's")
		w := watch(t)
		cmd := command(t, w, "cases.json", "--variant", "stuck", "--json", "result.json")
		log := bufio.NewScanner(must(cmd.StderrPipe()))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(patience, func() bool { return w.pid() != 0 })
		for cue != "" && log.Scan() && !strings.Contains(log.Text(), cue) {
			t.Log(log.Text())
		}
		_ = cmd.Process.Signal(signal)
		_ = cmd.Wait()
		f, err := result.Parse(must(os.ReadFile(filepath.Join(dir, "result.json"))))
		if err != nil || f.Complete || f.Count() != (result.Counts{Pass: entries}) || cmd.ProcessState.ExitCode() != 130 {
			t.Errorf("%v, with the result %+v: %v", cmd.ProcessState, f, err)
		}
	}
	t.Run("Ctrl-C", func(t *testing.T) { interrupt(t, syscall.SIGINT, "EyeLike/ends", 1) })
	t.Run("SIGTERM", func(t *testing.T) { interrupt(t, syscall.SIGTERM, "EyeLike/ends", 1) })
	t.Run("interrupt before the first case", func(t *testing.T) { interrupt(t, syscall.SIGINT, "", 0) })

	t.Run("a random failure prints its case", func(t *testing.T) {
		w := watch(t)
		cmd := command(t, w, "--random", "8", "--seed", "1", "--variant", "mirrored", "--filter", "random-1-[13]$")
		out, _ := cmd.Output()
		start := bytes.Index(out, []byte(`{"format"`))
		if cmd.ProcessState.ExitCode() != 1 || start < 0 || len(out)-start > 400 {
			t.Fatalf("%v:\n%s", cmd.ProcessState, out)
		}
		saved := regexp.MustCompile("`wgslbench test (\\S+)").FindSubmatch(out)
		if saved == nil || !bytes.Equal(must(os.ReadFile(string(saved[1]))), out[start:]) {
			t.Fatalf("the case is not saved:\n%s", out)
		}
		defer func() { _ = os.Remove(string(saved[1])) }() // the watch reports a file that stays
		cmd = command(t, w, string(saved[1]), "--variant", "mirrored")
		if again, _ := cmd.Output(); cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(again, []byte("0 passed, 1 failed")) {
			t.Errorf("%v:\n%s\nfrom the file of\n%s", cmd.ProcessState, again, out)
		}
	})
}
