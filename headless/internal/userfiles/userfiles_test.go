package userfiles

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/page/workspace"
)

func TestHandler(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	named := func(name, path string) string {
		return `{"name": "` + name + `", "inputs": {"input": {"dtype": "uint8", "shape": [1, 2], "data": {"kind": "raw", "path": "` + path + `"}}}}`
	}
	write("k/manifest.json", `{"op": "EyeLike", "variants": [{"name": "v", "steps": [{"shader": "a.wgsl", "writes": ["output"], "groups": ["1"]}]}]}`)
	write("k/a.wgsl", `{{include "parts/b.inc"}}`)
	write("k/parts/b.inc", "")
	write("k/notes.txt", "private")
	write("k/settings.json", `{"private": true}`)
	write("k/cases.json", `{"op": "EyeLike", "cases": [`+named("in", "x.bin")+","+named("out", "../y.bin")+`]}`)
	write("k/x.bin", "ab")
	write("y.bin", "ab")

	feed := Start(t.Context(), Sources{Paths: []string{"k"}, Kernels: []string{"k"}, DataURL: func(path string) string {
		if filepath.Base(path) != "x.bin" {
			t.Errorf("%s was made available", path)
		}
		return "data/x"
	}})
	after := func(revision string) (w workspace.Workspace) {
		for w.Revision = revision; w.Revision == revision; {
			response := httptest.NewRecorder()
			feed.ServeHTTP(response, httptest.NewRequest("GET", "/?after="+revision, nil))
			if err := json.Unmarshal(response.Body.Bytes(), &w); err != nil {
				t.Fatal(err)
			}
		}
		return w
	}

	w := after("")
	if sent := slices.Sorted(maps.Keys(w.Kernels[0].Files)); !slices.Equal(sent, []string{"a.wgsl", "manifest.json", "parts/b.inc"}) || len(w.Cases) != 1 {
		t.Errorf("sent %q and %d case files", sent, len(w.Cases))
	}
	loaded := w.Load(nil)
	if len(loaded.Calls) != 1 || loaded.URLs[loaded.Calls[0].Case.Inputs[0].Data.Path] != "data/x" || !strings.Contains(loaded.Problems.Error(), "--allow-outside") {
		t.Errorf("loaded %d cases, with %v", len(loaded.Calls), loaded.Problems)
	}
	write("k/parts/b.inc", "saved")
	if w = after(w.Revision); string(w.Kernels[0].Files["parts/b.inc"]) != "saved" {
		t.Error("the saved include did not arrive")
	}
	write("k/x.bin", "a")
	if w = after(w.Revision); !strings.Contains(w.Load(nil).Problems.Error(), "truncated") {
		t.Error("the saved data file did not arrive")
	}
}

func TestShadersOutsideAreSentAndWatchedOnlyWithLeave(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"k/manifest.json": {Data: []byte(`{"op": "EyeLike", "variants": [{"name": "v", "steps": [{"shader": "../src/a.wgsl", "writes": ["output"], "groups": 1}]}]}`)},
		"src/a.wgsl":      {Data: []byte(`#include "b.h"`)}, "src/b.h": {}, "src/private.wgsl": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	for allowed, want := range map[bool][]string{false: {"manifest.json"}, true: {"../src/a.wgsl", "../src/b.h", "manifest.json"}} {
		w, watched := Sources{Kernels: []string{"k"}, AllowOutside: allowed}.read()
		_, problems := w.Library()
		sent := slices.Sorted(maps.Keys(w.Kernels[0].Files))
		if !slices.Equal(sent, want) || (problems.Err() == nil) != allowed || slices.Contains(watched, filepath.Join("src", "b.h")) != allowed {
			t.Errorf("with leave: %v; sent %q, watched %q, problems %v", allowed, sent, watched, problems)
		}
	}
}
