package library

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func loadFused(name, define string) (*Library, error) {
	lib, problems := Load(Folder{Dir: "own", Files: fstest.MapFS{"k.wgsl": {}, "manifest.json": {Data: []byte(`{"op": "` + name + `", "define": {` + define + `},
		"variants": [{"name": "mine", "steps": [{"shader": "k.wgsl", "reads": ["x"], "writes": ["y"], "groups": [1]}]}]}`)}}})
	return lib, problems.Err()
}

const productThenActivation = `"outputs": ["y", "product"], "graph": [
	{"op": "MatMul", "inputs": ["x", "w"], "outputs": ["product"], "sizes": true},
	{"choose": "then", "from": {
		"gelu": [{"op": "Gelu", "inputs": ["product"], "outputs": ["y"], "rename": {"approximate": "form"}}],
		"add": [{"op": "Add", "inputs": ["product", "bias"], "outputs": ["y"]}]}}]`

func TestAFusedOperatorTakesItsContractFromItsParts(t *testing.T) {
	lib, err := loadFused("Fused", productThenActivation)
	if err != nil {
		t.Fatal(err)
	}
	o := lib.Find("Fused")
	if got := op.Names(o.Inputs); !slices.Equal(got, []string{"x", "w", "bias"}) || !slices.Equal(names(o), []string{"unfused", "mine"}) {
		t.Fatalf("it has the inputs %v and the variants %v", got, names(o))
	}
	floats := func(name string, shape ...int) casefile.Tensor {
		return casefile.Tensor{Name: name, DType: tensor.Float32, Shape: shape}
	}
	x, w := floats("x", 2, 3), floats("w", 3, 5)
	call, faults := o.Bind(&casefile.Case{Inputs: []casefile.Tensor{x, w}})
	if call == nil {
		t.Fatal(faults)
	}
	if got, want := call.Case.Signature(), `Fused form="none" then="gelu" x:float32[2,3] w:float32[3,5]`; got != want || len(call.Case.Outputs) != 1 {
		t.Errorf("got %s with %d outputs, want %s", got, len(call.Case.Outputs), want)
	}
	if call.Sizes["K"].Num != 3 || call.Bytes != 4*(6+15+10) || call.Flops < 60 {
		t.Errorf("K is %s, for %v bytes and %v operations", call.Sizes["K"], call.Bytes, call.Flops)
	}
	for want, c := range map[string]casefile.Case{
		`needs the input "bias"`:  {Attrs: formula.Scope{"then": formula.Str("add")}, Inputs: []casefile.Tensor{x, w}},
		"there is no tensor bias": {Inputs: []casefile.Tensor{x, w, floats("bias", 5)}},
		`did you mean "gelu"`:     {Attrs: formula.Scope{"then": formula.Str("gelo")}, Inputs: []casefile.Tensor{x, w}},
		"has no meaning with":     {Attrs: formula.Scope{"then": formula.Str("add"), "form": formula.Str("tanh")}, Inputs: []casefile.Tensor{x, w, floats("bias", 5)}},
		"in its MatMul":           {Inputs: []casefile.Tensor{x, floats("w", 4, 5)}},
	} {
		if _, faults := o.Bind(&c); len(faults) == 0 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("got %v, want %q", faults, want)
		}
	}
}

func TestMistakesInAFusion(t *testing.T) {
	const tanh = `{"op": "Tanh", "inputs": ["x"], "outputs": ["y"]}`
	for graph, want := range map[string]string{
		`{"op": "Tanj", "inputs": ["x"], "outputs": ["y"]}`:                       `did you mean "Tanh"`,
		`{"op": "Fused", "inputs": ["x"], "outputs": ["y"]}`:                      "is fused itself",
		`{"op": "GatedActivation", "inputs": ["x", "x"], "outputs": ["y"]}`:       "is fused itself",
		`{"op": "Add", "inputs": ["x"], "outputs": ["y"]}`:                        "needs a name for its b",
		`{"op": "Tanh", "inputs": ["x", "z"], "outputs": ["y"]}`:                  "has no tensor in this place",
		`{"op": "Tanh", "inputs": ["x"], "outputs": ["y"], "attrs": {"axis": 1}}`: "has no such attribute",
		`{"op": "Tanh", "inputs": ["y"], "outputs": ["z"]}, ` + tanh:              "neither read nor among",
		tanh + ", " + tanh:                                      "has been read or written before",
		`{"choose": "c", "from": {}}`:                           "at least one value",
		`{"choose": "c", "from": {"none": []}}`:                 `with {"c": "none"}, nothing writes the output y`,
		`{"op": "Identity", "inputs": ["x"], "outputs": ["y"]}`: "nothing writes the output y",
	} {
		if _, err := loadFused("Fused", `"outputs": ["y"], "graph": [`+graph+`]`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", graph, err, want)
		}
	}
}

func TestAUsersDefinitionTakesAwayTheBuiltinFusionsThatItWouldChange(t *testing.T) {
	for _, name := range []string{"Gelu", "GatedActivation"} {
		lib, err := loadFused(name, `"outputs": ["y"], "graph": [{"op": "Tanh", "inputs": ["x"], "outputs": ["y"]}]`)
		if err != nil {
			t.Fatal(err)
		}
		if o := lib.Find("GatedActivation"); o != nil && o.IsBuiltin() || lib.Find("BranchNorm") == nil {
			t.Errorf("with %s defined, the operators are %v", name, lib.Names())
		}
	}
}

func TestAChoiceCanNameItsDefault(t *testing.T) {
	withDefault := func(value string) string {
		return strings.Replace(productThenActivation, `"choose"`, `"default": "`+value+`", "choose"`, 1)
	}
	lib, err := loadFused("Fused", withDefault("add"))
	if err != nil {
		t.Fatal(err)
	}
	if first := lib.Find("Fused").Attrs[0]; first.Name != "then" || first.Default.Str != "add" {
		t.Errorf("got %+v", first)
	}
	if _, err := loadFused("Fused", withDefault("ad")); err == nil || !strings.Contains(err.Error(), `did you mean "add"`) {
		t.Errorf("got %v", err)
	}
}
