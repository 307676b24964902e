package browser

import (
	"os"
	"path/filepath"
	"strings"
)

// snapPrograms is where snapd puts the command of each snap.
const snapPrograms = "/snap/bin"

// snapFolder is where the profile of a program goes if it is the named snap, and otherwise "". Ubuntu's browsers are
// snaps, often behind a script such as chromium-browser. They have a /tmp of their own, but share this folder.
func snapFolder(programs, snap, program string) string {
	if _, err := os.Stat(filepath.Join(programs, snap)); err != nil || !strings.HasPrefix(filepath.Base(program), snap) {
		return ""
	}
	shared := filepath.Join(os.Getenv("HOME"), "snap", snap, "common")
	if err := os.MkdirAll(shared, 0o700); err != nil {
		return ""
	}
	return shared
}
