package library

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/manifest"
)

func eyeLike(shader string) *fstest.MapFile {
	return file(`{"op": "EyeLike", "variants": [{"name": "mine", "steps": [{"shader": "` + shader + `", "writes": ["output"], "groups": 1}]}]}`)
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func TestOnlyAKernelsManifestIsRead(t *testing.T) {
	for other, isKernel := range map[string]bool{
		`{"name": "App", "start_url": "/", "icons": [{"src": "a.png"}]}`: false,
		`{"src/main.js": {"file": "main.js", "op": 1}}`:                  false,
		`["a.js"]`: false,
		`{}`:       false,
		"---\n---\n{\"name\": \"{{ site.title }}\", \"display\": \"standalone\", \"icons\": []}": false,

		`{"op": "EyeLike", "varients": []}`:                true,
		`{"Op": "EyeLike"}`:                                true,
		`{"a": 1, "b": 2, "op": "EyeLike", "variants": [{`: true,
		`[{"op": "EyeLike"}]`:                              true,
		`{"format": 1,`:                                    true,
		``:                                                 true,
	} {
		lib, problems := Load(Folder{Dir: ".", Files: fstest.MapFS{
			"public/manifest.json": file(other), "node_modules/x/manifest.json": file("{"), "k/manifest.json": eyeLike("a.wgsl"), "k/a.wgsl": {},
		}})
		_, found := lib.Find("EyeLike").Variant("mine")
		if !found || len(problems) == 0 || problems[0].File != "public/manifest.json" || (problems.Err() != nil) != isKernel {
			t.Errorf("%s: found the kernel: %v; problems: %v", other, found, problems)
		}
	}
}

func TestAShaderOutsideItsFolderNeedsLeave(t *testing.T) {
	app := fstest.MapFS{
		"bench/k/manifest.json": eyeLike("../../src/main.wgsl"),
		"src/main.wgsl":         file("#include <lib/part.wgsl>\n{{if false}}{{include `other.h`}}{{include \"bound.wgsl\"}}{{end}}"),
		"src/lib/part.wgsl":     file(`#include "../../bench/near.h"`),
		"src/other.h":           {}, "bench/near.h": {}, "src/unused.wgsl": {},
	}
	bench, _ := fs.Sub(app, "bench")
	folder := Folder{Dir: "bench", Files: bench}
	if _, problems := Load(folder); !strings.Contains(problems.Error(), "--allow-outside permits that") {
		t.Errorf("without leave: %v", problems)
	}
	folder.ReadOutside = func(name string) ([]byte, error) { return app.ReadFile(strings.TrimPrefix(name, "../")) }
	lib, problems := Load(folder)
	want := []string{"bench/k/manifest.json", "bench/near.h", "src/lib/part.wgsl", "src/main.wgsl", "src/other.h"}
	if got := lib.UserFiles(); len(problems) > 0 || !slices.Equal(got, want) {
		t.Errorf("files %q, problems %v", got, problems)
	}
}

func TestAFileWithoutAnEndIsRefused(t *testing.T) {
	for want, shader := range map[string]*fstest.MapFile{
		"not a regular file":             {Mode: fs.ModeNamedPipe},
		"larger than the limit of 4 MiB": {Data: make([]byte, manifest.MaxBytes+1)},
	} {
		_, problems := Load(Folder{Dir: "k", Files: fstest.MapFS{"manifest.json": eyeLike("a.wgsl"), "a.wgsl": shader}})
		if !strings.Contains(problems.Error(), want) {
			t.Errorf("got %v, want %s", problems, want)
		}
	}
}

func TestHostStepsMayNotTouchEveryTensor(t *testing.T) {
	const scratch = `"name": "v", "scratch": {"s": {"dtype": "float32", "count": 1}}, `
	for fields, want := range map[string]string{
		`"steps": [{"copy": "y", "to": "x"}]`:                               `to: "x" is an input, which must not change`,
		`"steps": [{"repeat": 1, "steps": [{"clear": "x"}]}]`:               `steps[0].steps[0].clear: "x" is an input`,
		`"steps": [{"swap": ["s", "x"]}]`:                                   `swap[1]: "x" is an input`,
		`"steps": [{"copy": "z", "to": "y"}]`:                               `copy: unknown tensor "z"`,
		`"steps": [{"shader": "a.wgsl", "writes": ["y"], "indirect": "z"}]`: `indirect: unknown tensor "z"`,
		`"prepare": [{"clear": "y"}], "steps": [{"clear": "s"}]`:            `may not touch the output "y"`,
		`"prepare": [{"clear": "s"}], "steps": [{"swap": ["s", "y"]}]`:      `a prepare step uses "s"`,
	} {
		if _, problems := Load(folder("k", "Own", definition, scratch+fields)); !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, problems, want)
		}
	}
}
