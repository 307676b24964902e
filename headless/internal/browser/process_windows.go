package browser

import (
	"os/exec"
	"strconv"
	"syscall"
)

// In a group of its own, a browser is spared the terminal's interrupt, which would look like a crash.
func setApart(attributes *syscall.SysProcAttr) {
	attributes.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// taskkill finds a process's descendants only while that process lives. The handle keeps its ID from going to another meanwhile.
func (t *processTree) kill() {
	_ = t.cmd.Process.WithHandle(func(uintptr) { // it may be gone already
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(t.cmd.Process.Pid)).Run()
	})
	_ = t.cmd.Process.Kill()
}

func (t *processTree) alive() bool { return false }
