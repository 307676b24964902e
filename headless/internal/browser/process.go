package browser

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

// processTree is a browser with all that it starts, and a folder for all that they write.
// Browsers are killed and never asked to quit, since one with a stuck shader would not.
type processTree struct {
	dir string
	cmd *exec.Cmd
}

func newProcessTree(parent string) (*processTree, error) {
	dir, err := os.MkdirTemp(parent, "wgslbench")
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	return &processTree{dir: dir}, nil
}

// adopt takes a command that has not started yet.
func (t *processTree) adopt(cmd *exec.Cmd) {
	t.cmd = cmd
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{}) // on Windows, chromedp has put its pipes' handles there
	setApart(cmd.SysProcAttr)
	if cmd.Cancel != nil { // left alone, the end of its context would kill only the root
		cmd.Cancel = func() error { t.kill(); return nil }
	}
}

// environment sends the temporary files, which a killed browser leaves, to the tree's folder.
func (t *processTree) environment() []string {
	return []string{"TMPDIR=" + t.dir, "TMP=" + t.dir} // the second is Windows's
}

// end kills the processes and removes the folder.
func (t *processTree) end() {
	const pause = 20 * time.Millisecond
	if t.cmd != nil && t.cmd.Process != nil {
		t.kill()
		// The wait is bounded, since a container with no init keeps dead processes for ever.
		for deadline := time.Now().Add(3 * time.Second); t.alive() && time.Now().Before(deadline); {
			time.Sleep(pause)
		}
	}
	for deadline := time.Now().Add(5 * time.Second); os.RemoveAll(t.dir) != nil && time.Now().Before(deadline); {
		time.Sleep(pause)
	}
}

// startTied starts a command, and has a goroutine of the group call exited when it ends. Linux ties
// a child's life to the thread that started it, so that thread is kept until then.
func startTied(cmd *exec.Cmd, group *sync.WaitGroup, exited func(succeeded bool)) error {
	started := make(chan error)
	group.Go(func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			err = cmd.Wait()
			exited(err == nil || errors.Is(err, exec.ErrWaitDelay)) // its children may merely keep its output open
		}
	})
	return <-started
}

// tail keeps the end of a browser's output, to explain a failed start.
type tail struct {
	also io.Writer
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const most = 600
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-most, 0):]
	if t.also != nil {
		_, _ = t.also.Write(p) // a log that is full must not stop the browser
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if text := strings.TrimSpace(string(t.text)); text != "" {
		return "; its last output:\n" + text
	}
	return ""
}
