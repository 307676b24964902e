//go:build unix

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/headless/internal/server"
)

func TestFirefoxGetsAHomeThatItCanWrite(t *testing.T) {
	s, err := server.Start(fstest.MapFS{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	own := t.TempDir()
	standIn := filepath.Join(own, "firefox")
	if err := os.WriteFile(standIn, []byte("#!/bin/sh\n: > \"$HOME/settings\" && echo \"wrote in $HOME\"\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for home, want := range map[string]string{own: "wrote in " + own, os.DevNull: "wrote in ", "": "wrote in " + filepath.Clean(os.TempDir())} {
		t.Setenv("HOME", home)
		if _, err := Start(t.Context(), s, Config{Choice: Choice{Firefox, standIn}}, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with the home %q: %v", home, err)
		}
	}
}

func TestASnapGetsAProfileThatItCanRead(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	programs := t.TempDir()
	if err := os.WriteFile(filepath.Join(programs, "chromium"), nil, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"chromium", "/snap/bin/chromium", home + "/snap/chromium/common"},
		{"chromium", "/usr/bin/chromium-browser", home + "/snap/chromium/common"},
		{"chromium", "/usr/bin/google-chrome", ""},
		{"firefox", "/usr/bin/firefox", ""},
	} {
		if got := snapFolder(programs, c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}
