package walkthrough

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tailscale/hujson"
)

func validate(t *testing.T, schema, path string) error {
	t.Helper()
	s, err := jsonschema.NewCompiler().Compile(filepath.Join(repository, "docs/schemas", schema+".schema.json"))
	must(t, err)
	plain, err := hujson.Standardize([]byte(read(t, path))) // the files may have comments
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(plain))
	must(t, err)
	return s.Validate(document)
}

func TestTheProjectsFilesMatchTheSchemas(t *testing.T) {
	const scaffold = "internal/kernel/scaffold/"
	for schema, patterns := range map[string][]string{
		"manifest": {"kernels/*/manifest.json", "examples/*/manifest.json", "examples/*/*/manifest.json", "headless/e2e/walkthrough/testdata/diagonal/manifest.json", scaffold + "operator/manifest.json"},
		"cases":    {"cases/*.json", "testdata/oracle/*.json", "examples/*/cases.json", scaffold + "operator/cases.json", "kernels/*/starter.json"},
	} {
		for _, pattern := range patterns {
			paths, _ := filepath.Glob(filepath.Join(repository, pattern))
			if len(paths) == 0 {
				t.Errorf("nothing matches %s", pattern)
			}
			for _, path := range paths {
				if err := validate(t, schema, path); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
		}
	}
}

func TestTheSchemasRefuseWhatTheCommandRefuses(t *testing.T) {
	for _, c := range []struct{ file, old, replacement string }{
		{"manifest", `"format": 1`, `"format": 2`},
		{"manifest", `"op": "Q4MatVec",`, ``},
		{"manifest", `"requires"`, `"require"`},
		{"manifest", `"name": "rows"`, `"name": "all"`},
		{"manifest", `["uint8"]`, `["byte"]`},
		{"manifest", `"boundScale": 850`, `"boundScale": 0.5`},
		{"manifest", `"entry": "matvec"`, `"writes": ["y"]`},
		{"manifest", `{ "f32": 8 }`, `{ "f64": 8 }`},
		{"manifest", `"binding": 0, "tensor": "x"`, `"binding": 0`},
		{"manifest", `["ceilDiv(N, 64)", "blocks"]`, `[1, 1, 1, 1]`},
		{"cases", `"format": 1`, `"format": 2`},
		{"cases", `"name": "two-rows",`, ``},
		{"cases", `"inputs"`, `"input"`},
		{"cases", `[2, 16]`, `[2, -16]`},
		{"cases", `"uint8"`, `"byte"`},
		{"cases", `"linearMod"`, `"linear"`},
		{"cases", `, "mod": 256`, ``},
		{"cases", `"kind": "cycle"`, `"kind": "npy"`},
		{"cases", `[0.5, 0.25]`, `[[0.5], [0.25]]`},
	} {
		inEmptyFolder(t, examples+"/q4-matvec")
		path := "q4-matvec/" + c.file + ".json"
		edit(t, path, c.old, c.replacement)
		if validate(t, c.file, path) == nil {
			t.Errorf("the %s schema accepts %s in place of %s", c.file, c.replacement, c.old)
		}
		wgslbench(t, 2, "list --kernels q4-matvec q4-matvec")
	}
}
