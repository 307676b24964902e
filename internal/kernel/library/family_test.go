package library

import (
	"strings"
	"testing"
	"testing/fstest"
)

func loadFamily(members string) (*Library, error) {
	lib, problems := Load(Folder{Dir: "own", Files: fstest.MapFS{"main.wgsl": {}, "manifest.json": {Data: []byte(`{` + members + `,
		"variants": [{"name": "mine", "steps": [{"shader": "main.wgsl", "reads": ["a", "x"], "writes": ["c", "y"], "groups": [1]}]}]}`)}}})
	return lib, problems.Err()
}

func TestAManifestServesEachOperatorOfItsList(t *testing.T) {
	lib, err := loadFamily(`"op": ["Add", "ai.onnx.Tanh"]`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"Add": true, "Tanh": true, "Sub": false} {
		if _, has := lib.Find(name).Variant("mine"); has != want {
			t.Errorf("%s has the variant: %v", name, has)
		}
	}
}

func TestAVariantCanServePartOfAFamily(t *testing.T) {
	load := func(first, second string) (*Library, error) {
		const steps = `"steps": [{"shader": "main.wgsl", "writes": ["c"], "groups": [1]}]`
		lib, problems := Load(Folder{Dir: "own", Files: fstest.MapFS{"main.wgsl": {}, "manifest.json": {Data: []byte(`{"op": ["Add", "Sub", "Mul"],
			"variants": [{"name": "mine", "op": ` + first + `, ` + steps + `}, {"name": "mine", "op": ` + second + `, ` + steps + `}]}`)}}})
		return lib, problems.Err()
	}
	lib, err := load(`"Add"`, `["Sub"]`)
	if err != nil {
		t.Fatal(err)
	}
	sub, _ := lib.Find("Sub").Variant("mine")
	if _, has := lib.Find("Mul").Variant("mine"); has || sub.Index != 1 {
		t.Errorf("Mul has the variant: %v; Sub has number %d", has, sub.Index)
	}
	for second, want := range map[string]string{`["Sub", "Add"]`: "another variant has this name", `"Div"`: "not among the manifest's operators"} {
		if _, err := load(`"Add"`, second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", second, err, want)
		}
	}
}

func TestMistakesInAFamily(t *testing.T) {
	for members, want := range map[string]string{
		`"op": ["Add", "Sub"]`:  `unknown tensor "x"`,
		`"op": ["Add", "Tanj"]`: `did you mean "Tanh"`,
		`"op": []`:              "op: ",
		`"op": ["Add", 3]`:      "op[1]: ",
		`"op": ["New"], "define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": [1]}}}`: "must be one name",
	} {
		if _, err := loadFamily(members); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", members, err, want)
		}
	}
}
