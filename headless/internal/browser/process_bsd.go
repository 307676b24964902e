//go:build unix && !linux

package browser

import "syscall"

// In a group of its own, a browser is spared the terminal's interrupt, which would look like a crash.
func setApart(attributes *syscall.SysProcAttr) { attributes.Setpgid = true }
