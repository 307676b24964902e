package record

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAServedFolderIsOnlyForItsOwnPage(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("ours"), 0o666))
	page, err := NewPage(dir)
	check(t, err)
	defer page.Close()
	for _, c := range []struct {
		host, site string
		want       int
	}{{"", "same-origin", http.StatusOK}, {"", "cross-site", http.StatusForbidden}, {"rebound.example", "same-origin", http.StatusForbidden}} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.TrimSuffix(page.URL, "index.html"), nil)
		check(t, err)
		request.Host = c.host
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestEachContentIsStoredOnceAndAFailureLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	folder, err := NewFolder(filepath.Join(parent, "step"))
	check(t, err)
	for _, contents := range []string{"abcd", "abcd", "\x00\x00\x00\x00"} {
		_, err := folder.Store(strings.NewReader(contents))
		check(t, err)
	}
	if files, _ := os.ReadDir(filepath.Join(folder.Dir, "data")); len(files) != 1 {
		t.Errorf("stored %v", files)
	}

	full := &os.PathError{Op: "write", Path: "next", Err: syscall.ENOSPC}
	_, err = folder.Store(io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(full)))
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "step") {
		t.Errorf("got %v", err)
	}
	folder.Discard()
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestADeviceThatWasLostAtOnceIsNamed(t *testing.T) {
	if _, err := choose([]*deviceWork{{Lost: "out of memory"}}, ""); err == nil || !strings.Contains(err.Error(), "lost before its first dispatch: out of memory") {
		t.Errorf("got %v", err)
	}
}

func TestTheLimitIsToldFromQuiet(t *testing.T) {
	for o, want := range map[Options]bool{{Quiet: time.Hour, Limit: 1}: true, {Quiet: 1, Limit: time.Hour}: false} {
		if atLimit, err := (&realms{tab: t.Context()}).waitForEnd(t.Context(), o); err != nil || atLimit != want {
			t.Errorf("%+v: got %v and %v", o, atLimit, err)
		}
	}
}
