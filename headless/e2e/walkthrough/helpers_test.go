package walkthrough

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

// These are absolute, since the tests leave this folder.
var (
	repository, _ = filepath.Abs("../../..")
	testdata, _   = filepath.Abs("testdata")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inEmptyFolder moves the test to a new folder, and copies the given ones into it.
func inEmptyFolder(t *testing.T, copies ...string) {
	t.Chdir(t.TempDir())
	for _, dir := range copies {
		must(t, os.CopyFS(filepath.Base(dir), os.DirFS(dir)))
	}
}

// wgslbench runs a command line, which must end with the given status, and returns all that it printed.
func wgslbench(t *testing.T, status int, line string, more ...string) string {
	t.Helper()
	return clitest.Run(t, status, append(strings.Fields(line), more...)...).All()
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func edit(t *testing.T, path, old, replacement string) {
	t.Helper()
	text := read(t, path)
	clitest.Contains(t, text, old)
	write(t, path, strings.Replace(text, old, replacement, 1))
}

func results(t *testing.T, path string) *result.File {
	t.Helper()
	f, err := result.Parse([]byte(read(t, path)))
	must(t, err)
	return f
}

// expect finds an entry, and checks its status and the parts of its reason.
func expect(t *testing.T, f *result.File, id, variant string, status result.Status, reason ...string) *result.Entry {
	t.Helper()
	for i := range f.Results {
		if e := &f.Results[i]; e.ID() == id && e.Variant == variant {
			if e.Status != status {
				t.Errorf("%s %s: %s (%s), want %s", id, variant, e.Status, e.Reason, status)
			}
			clitest.Contains(t, e.Reason, reason...)
			return e
		}
	}
	t.Fatalf("%s has no entry for %s", id, variant)
	return nil
}
