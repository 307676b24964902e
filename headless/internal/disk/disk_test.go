//go:build unix

package disk

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/text/filekind"
)

// folder makes files that hold their own names, and goes there.
func folder(t *testing.T, names ...string) {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", files))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestAWriteIsAllOrNothing(t *testing.T) {
	folder(t, "old")
	must(t, os.Chmod("old", 0o600))
	must(t, os.Symlink("old", "link"))
	for _, failure := range []error{errors.New("the disk is full"), nil} {
		err := Write("link", func(w io.Writer) error {
			if _, _ = io.WriteString(w, "new"); text("old") != "old" {
				t.Errorf("a reader saw %q meanwhile", text("old"))
			}
			return failure
		})
		if entries, _ := os.ReadDir("."); !errors.Is(err, failure) || (text("old") == "new") != (failure == nil) || len(entries) != 2 {
			t.Errorf("got %v, the contents %q and the files %v", err, text("old"), entries)
		}
	}
	if info, _ := os.Stat("link"); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestWritable(t *testing.T) {
	folder(t, "file", "locked", "dir/file")
	must(t, os.Chmod("locked", 0o444))
	for path, want := range map[string]string{
		"new": "<nil>", "file": "<nil>", os.DevNull: "<nil>", "dir": "cannot write dir: it is a folder", "locked": "cannot write locked: it is read-only",
		"none/new": "cannot write none/new: no such file", "file/new": "cannot write file/new: not a directory",
		strings.Repeat("x", 300): "file name too long",
	} {
		if err := Writable(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.20s: got %v, want %s", path, err, want)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3 || text("file") != "file" {
		t.Errorf("asking changed the folder to %v", entries)
	}
}

func TestCaseFiles(t *testing.T) {
	folder(t, "a/x.json", "a/b/Y.JSON", "a/._x.json", "a/notes.txt", "pasted.txt")
	found := Find([]string{"pasted.txt", "a", "a/x.json", "missing.json"}, false)
	files, problems := found.Cases, found.Problems
	var got []string
	for _, f := range files {
		got = append(got, fmt.Sprint(string(f.Data), " ", f.Optional))
	}
	if strings.Join(got, ", ") != "pasted.txt false, a/b/Y.JSON true, a/x.json true" || files[1].Folders[0] != "b" || files[1].Folders[1] != "a" {
		t.Errorf("got %q, the second in %v", got, files[1].Folders)
	}
	if problems.Error() != "missing.json: no such file or directory" {
		t.Errorf("got %v", problems)
	}
}

func TestDataFilesStayInTheirFolder(t *testing.T) {
	folder(t, "cases/c.json", "cases/data/in.bin", "out.bin")
	must(t, os.Symlink("../out.bin", "cases/link.bin"))
	absolute, _ := filepath.Abs("out.bin")
	for _, allow := range []bool{false, true} {
		files := Find([]string{"cases/c.json"}, allow).Cases
		for name, inside := range map[string]bool{"data/in.bin": true, "../out.bin": false, "link.bin": false, absolute: false} {
			f, err := files[0].Open(name)
			if (err == nil) != (inside || allow) {
				t.Errorf("%s, allowing %v: %v", name, allow, err)
			} else if err == nil {
				must(t, f.Close())
			}
		}
	}
}

func TestACaseFileIsRecognised(t *testing.T) {
	folder(t)
	for contents, want := range map[string]bool{`| {"cases": []} |`: true, `{"format": 1, "results": []}`: false, "": false} {
		must(t, os.WriteFile("f", []byte(contents), 0o644))
		if (KindOf("f") == filekind.Cases) != want || KindOf(".") != filekind.Unknown {
			t.Errorf("%q: want %v", contents, want)
		}
	}
}
