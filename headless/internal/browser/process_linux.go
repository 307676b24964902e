package browser

import "syscall"

// In a session of its own, a browser is spared the terminal's interrupt, which would look like a crash.
// It still dies with this process, even if that is killed.
func setApart(attributes *syscall.SysProcAttr) {
	attributes.Setsid, attributes.Pdeathsig = true, syscall.SIGKILL
}
