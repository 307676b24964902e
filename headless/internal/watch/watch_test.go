package watch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestWhichSavesCount(t *testing.T) {
	t.Chdir(t.TempDir())
	files := New([]string{"kernel", "cases.txt"}, []string{"./kernel/result.json"})
	for name, counts := range map[string]bool{
		"kernel/manifest.json": true, "kernel/parts/sum.wgsl": true, "cases.txt": true,
		"kernel/result.json": false, "kernel/log.txt": false, "kernel/.#sum.wgsl": false, "kernel/.git/index.json": false, "other.json": false,
	} {
		before := files.look(files.paths)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("saved"), 0o644); err != nil {
			t.Fatal(err)
		}
		if changed := !maps.Equal(before, files.look(files.paths)); changed != counts {
			t.Errorf("%s: changed is %v", name, changed)
		}
	}
}

func TestAnIgnoredFileThatIsReadIsNoSave(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("known.json", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	files := New([]string{"kernel"}, []string{"known.json"})
	files.Add([]string{"known.json"})
	ctx, cancel := context.WithTimeout(t.Context(), 3*interval)
	defer cancel()
	if files.Wait(ctx) == nil {
		t.Error("a save was reported")
	}
}
