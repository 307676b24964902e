package ci

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/wgslbench/internal/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	root    = "../../.."
	frozen  = root + "/internal/result/testdata/format1.json"
	cases   = "testdata/cases.json"
	kernels = "--kernels=testdata/kernels"
	// noBrowser makes a command that gets as far as starting one exit 3.
	noBrowser = "--browser=testdata/no/such/chrome"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata/golden", name)
	if *update {
		write(t, path, got)
	}
	if want := read(path); got != want {
		t.Errorf("%s differs; go test -update rewrites it. Got:\n%s\nwant:\n%s", path, got, want)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func temp(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

var schema = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile(root + "/docs/schemas/result.schema.json")
})

func validate(text string) error {
	return schema().Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text))))
}

// results reads a result file, which must fit the published schema.
func results(t *testing.T, path string) *result.File {
	t.Helper()
	if err := validate(read(path)); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	return must(result.Parse([]byte(read(path))))
}

// edited is a changed copy of a result file.
func edited(t *testing.T, path string, edit func(*result.File)) string {
	t.Helper()
	f := results(t, path)
	edit(f)
	var text strings.Builder
	if err := f.Write(&text); err != nil {
		t.Fatal(err)
	}
	return write(t, temp(t, "edited.json"), text.String())
}

// statuses spells a file's entries as "case variant status".
func statuses(f *result.File) string {
	var list []string
	for _, e := range f.Results {
		list = append(list, e.Case+" "+e.Variant+" "+string(e.Status))
	}
	return strings.Join(list, ", ")
}
