package browser

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"example.com/wgslbench/headless/internal/server"
)

// Under another name, this program stands in for the browser or for taskkill, and logs what it meets.
func TestMain(m *testing.M) {
	switch strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") {
	case "msedge":
		var in, out uintptr
		_, _ = fmt.Sscanf(os.Args[1], "--remote-debugging-io-pipes=%d,%d", &in, &out)
		command, err := bufio.NewReader(os.NewFile(in, "commands")).ReadString(0)
		record("browser %s; read %q, %v", os.Args[1:], command, err)
		time.Sleep(time.Minute)
	case "taskkill":
		var pid, status uint32
		_, _ = fmt.Sscan(os.Args[len(os.Args)-1], &pid)
		process, err := syscall.OpenProcess(syscall.PROCESS_QUERY_INFORMATION, false, pid)
		const stillActive = 259
		record("taskkill %s; the root lives: %v", os.Args[1], err == nil && syscall.GetExitCodeProcess(process, &status) == nil && status == stillActive)
	default:
		os.Exit(m.Run())
	}
}

func record(format string, args ...any) {
	if log, err := os.OpenFile(os.Getenv("STAND_IN_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = fmt.Fprintf(log, format+"\n", args...)
		_ = log.Close()
	}
}

func TestEdgeIsFoundStartedAndEnded(t *testing.T) {
	dir := filepath.Join(os.TempDir(), "wgslbench-"+rand.Text())
	defer func() { _ = os.RemoveAll(dir) }() // Wine 8 cannot, and t.TempDir would fail the test for that
	self, err := os.ReadFile(os.Args[0])
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{"Microsoft/Edge/Application/msedge.exe": {Data: self}, "taskkill.exe": {Data: self}})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, variable := range []string{"PATH", "ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		t.Setenv(variable, dir)
	}
	t.Setenv("STAND_IN_LOG", filepath.Join(dir, "log"))
	logged := func() string {
		text, _ := os.ReadFile(filepath.Join(dir, "log")) // it may not be there yet
		return string(text)
	}
	s, err := server.Start(fstest.MapFS{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()

	// The stand-in never answers, so the start is given up once it has been spoken to.
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && logged() == "" {
			time.Sleep(20 * time.Millisecond)
		}
		cancel()
	}()
	_, err = Start(ctx, s, Config{Choice: Choice{Kind: Chrome}, Adapter: Hardware}, nil)
	cancel()
	for _, want := range []string{`\"method\":`, "--do-not-de-elevate", "--force-high-performance-gpu", "taskkill /T; the root lives: true"} {
		if !strings.Contains(logged(), want) {
			t.Errorf("%s is missing; the start ended with %v, and the log is:\n%s", want, err, logged())
		}
	}
}
