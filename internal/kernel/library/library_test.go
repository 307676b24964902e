package library

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	definition = `"define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": "shapes.x"}}},`
	writesY    = `{"shader": "a.wgsl", "writes": ["y"], "groups": 1}`
)

// folder has one manifest, with one variant.
func folder(dir, op, more, variant string) Folder {
	text := fmt.Sprintf(`{"op": %q, %s "variants": [{%s}]}`, op, more, variant)
	return Folder{Dir: dir, Files: fstest.MapFS{"manifest.json": {Data: []byte(text)}, "a.wgsl": {}}}
}

func named(name string) string { return fmt.Sprintf(`"name": %q, "steps": [%s]`, name, writesY) }

func names(o *Operator) (list []string) {
	for _, v := range o.Variants {
		list = append(list, v.Name)
	}
	return list
}

func TestEveryBuiltinOperatorEndsWithPlain(t *testing.T) {
	lib, problems := Load()
	if len(problems) > 0 || len(lib.Operators) == 0 {
		t.Fatal(problems)
	}
	for _, o := range lib.Operators {
		last := map[bool]string{false: "plain", true: "unfused"}[o.Fusion != nil]
		if list := names(o); len(list) == 0 || list[len(list)-1] != last {
			t.Errorf("%s has %v", o.Name, list)
		}
	}
}

func TestFoldersTellEqualNamesApart(t *testing.T) {
	for dirs, want := range map[[2]string][]string{
		{"main", "pr"}:                 {"main:fast", "pr:fast"},
		{"main/kernels", "pr/kernels"}: {"main:fast", "pr:fast"},
		{".", "../pr"}:                 {"local:fast", "pr:fast"},
		{"same", "same"}:               {"same:fast", "same2:fast"},
	} {
		lib, problems := Load(folder(dirs[0], "Copy", definition, named("fast")), folder(dirs[1], "Copy", definition, named("fast")))
		if got := names(lib.Find("copy")); len(problems) > 0 || !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v; %v", dirs, got, want, problems)
		}
	}
}

func TestAUsersPlainDoesNotReplaceTheBuiltinReference(t *testing.T) {
	lib, _ := Load(folder("own", "MRotaryEmbedding", "", named("plain")))
	o := lib.Find("com.microsoft.MRotaryEmbedding")
	if v, _ := o.Reference(); v.Folder != "" || !slices.Contains(names(o), "own:plain") {
		t.Errorf("the reference is from %q, among %v", v.Folder, names(o))
	}
}

func TestADefinitionMayComeAfterItsUse(t *testing.T) {
	lib, problems := Load(folder("more", "Copy", "", named("fast")), folder("base", "Copy", definition, named("plain")))
	if len(problems) > 0 || !slices.Equal(names(lib.Find("Copy")), []string{"plain", "fast"}) {
		t.Error(problems)
	}
}

func TestProblems(t *testing.T) {
	step := func(text string) Folder {
		return folder("own", "Copy", definition, `"name": "a", "steps": [{"shader": "a.wgsl", "groups": 1, `+text+`}]`)
	}
	for want, folders := range map[string][]Folder{
		"the folder has no manifest.json":             {{Dir: "empty", Files: fstest.MapFS{".git/manifest.json": {}}}},
		`did you mean "EyeLike"`:                      {folder("own", "EyeLik", "", named("a"))},
		"hides the built-in operator ai.onnx.EyeLike": {folder("own", "EyeLike", definition, named("a"))},
		"defines Copy differently":                    {folder("a", "Copy", definition, named("a")), folder("b", "Copy", strings.Replace(definition, "32", "16", 1), named("b"))},
		`unknown tensor "z"`:                          {step(`"bindings": [{"binding": 0, "tensor": "z"}]`)},
		"listed twice":                                {step(`"reads": ["y"], "writes": ["y"]`)},
		`"x" is not an output`:                        {step(`"writes": ["y"], "bounds": ["x"]`)},
		"a prepare step is not timed":                 {folder("own", "Copy", definition, named("a")+`, "prepare": [`+writesY+`]`)},
		"has a tensor of this name":                   {folder("own", "Copy", definition, named("a")+`, "scratch": {"x": {"dtype": "uint32", "count": 1}}`)},
	} {
		if _, problems := Load(folders...); len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("got %v, want %s", problems, want)
		}
	}
}
