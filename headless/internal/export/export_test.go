package export

import (
	"errors"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/run/tune"
)

func TestEveryBuiltinCaseGivesASmallPage(t *testing.T) {
	lib, _ := library.Load()
	s := suite.New(lib, "")
	s.AddBuiltin()
	for i, call := range s.Calls {
		if testing.Short() && i%10 != 0 {
			continue
		}
		k, err := Portable(lib, call, tune.Choice{})
		var files map[string][]byte
		if err == nil {
			files, err = Files(k)
		}
		if size := len(files[PageFile]); err != nil || size == 0 || size > 8<<20 {
			t.Errorf("%s: a page of %d bytes: %v", call.Case.ID(), size, err)
		} else if len(k.Plan.Features) > 0 {
			t.Errorf("%s needs %v", call.Case.ID(), k.Plan.Features)
		}
	}
}

func TestAFeatureNeedsARealDevice(t *testing.T) {
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{
		"manifest.json": {Data: []byte(`{"op": "EyeLike", "variants": [{"name": "half", "steps": [{"shader": "a.wgsl", "writes": ["output"], "groups": 1}]}]}`)},
		"a.wgsl":        {Data: []byte("enable f16;")},
	}})
	s := suite.New(lib, "EyeLike")
	s.Add(suite.File{Data: []byte(`{"cases": [{"name": "a", "inputs": {"input": {"dtype": "float32", "shape": [2, 2]}}}]}`)})
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	if _, err := Portable(lib, s.Calls[0], tune.Choice{}); !errors.Is(err, ErrNeedsDevice) {
		t.Errorf("got %v", err)
	}
}
