package recordings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
)

func TestMain(m *testing.M) { os.Exit(clitest.InBrowsers(m)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record gives the new folder, and what the command printed.
func record(t *testing.T, status int, page string, flags ...string) (dir, printed string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "step")
	return dir, clitest.Run(t, status, append([]string{"record", page, "--out", dir, "--adapter", "software"}, flags...)...).All()
}

func load(t *testing.T, dir string) *recording.Recording {
	t.Helper()
	r, err := recording.Load(os.DirFS(dir))
	check(t, err)
	return r
}

// entries runs a command, and gives the file of its results and the entries in that.
func entries(t *testing.T, status int, args ...string) (path string, all []result.Entry) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "result.json")
	clitest.Run(t, status, append(args, "--json", path)...)
	data, err := os.ReadFile(path)
	check(t, err)
	f, err := result.Parse(data)
	check(t, err)
	return path, f.Results
}

func edit(t *testing.T, path, from, to string) {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	if !strings.Contains(string(text), from) {
		t.Fatalf("%s has no %q", path, from)
	}
	check(t, os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o666))
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), filepath.Base(dir))
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}
