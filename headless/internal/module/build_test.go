//go:build !embedwasm

package module

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheUsersGoFlagsDoNotReachTheModulesBuild(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "env") // as `go env -w` writes it
	if err := os.WriteFile(settings, []byte("GOFLAGS=-race\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOENV", settings)
	t.Setenv("GOFLAGS", "-race")
	if flags, err := goCommand(t.Context(), t.TempDir(), "env", "GOFLAGS"); err != nil || strings.Contains(flags, "-race") {
		t.Errorf("got %q, %v", flags, err)
	}
}
