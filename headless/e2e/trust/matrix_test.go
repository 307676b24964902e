package trust

import (
	"testing"
	"testing/fstest"

	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// copyOf gives the files of a copy of a built-in variant, as `new --from` writes them, and the copy's name.
func copyOf(t *testing.T, operator, variant string) (files map[string][]byte, name string) {
	files, name, err := scaffold.Variant(builtins(t), operator+"/"+variant)
	if err != nil {
		t.Fatal(err)
	}
	return files, name
}

func libraryWith(t *testing.T, files map[string][]byte) *library.Library {
	folder := fstest.MapFS{}
	for file, data := range files {
		folder[file] = &fstest.MapFile{Data: data}
	}
	lib, problems := library.Load(library.Folder{Dir: "copy", Files: folder})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return lib
}

// openInterpreter is for the matrix variants, since no software adapter has matrix units. It sanitizes them too.
func openInterpreter(t *testing.T, variant string) *runner.Session {
	settings := result.Settings{Variant: variant, Sanitize: result.SanitizeAll}
	return must(runner.Open(t.Context(), native.New(interpreter.Info()), builtins(t), runner.Options{Settings: settings}))
}
