package suite

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
)

// defining loads a folder for each operator, which takes x to y.
func defining(t *testing.T, names ...string) *library.Library {
	t.Helper()
	var folders []library.Folder
	for _, name := range names {
		folders = append(folders, library.Folder{Dir: name, Files: fstest.MapFS{"a.wgsl": {}, "manifest.json": {Data: fmt.Appendf(nil,
			`{"op": %q, "define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": "shapes.x"}}},
			"variants": [{"name": "plain", "steps": [{"shader": "a.wgsl", "writes": ["y"], "groups": 1}]}]}`, name)}}})
	}
	lib, problems := library.Load(folders...)
	if problems.Err() != nil {
		t.Fatal(problems)
	}
	return lib
}

// crowded adds to a library, where it lacks them, operators whose tensors and attributes resemble others'.
func crowded(lib *library.Library) *library.Library {
	lone, pair := []op.Param{{Name: "x", ONNX: "input"}}, []op.Param{{Name: "a"}, {Name: "b"}}
	for _, o := range []*op.Operator{
		{Name: "Softmax", Inputs: lone, Attrs: []op.Attr{{Name: "axis", Optional: true}}}, {Name: "Tanh", Inputs: lone},
		{Name: "Add", Inputs: pair}, {Name: "Sub", Inputs: pair}, {Name: "Mul", Inputs: pair}, {Name: "MatMul", Inputs: pair},
		{Name: "Conv", Inputs: []op.Param{{Name: "x"}, {Name: "w"}}},
		{Name: "RotaryEmbedding", Domain: op.MicrosoftDomain, HasNamesake: true, Inputs: library.Builtin("MRotaryEmbedding").Inputs},
	} {
		if lib.Find(o.Name) == nil {
			lib.Operators = append(lib.Operators, &library.Operator{Operator: o})
		}
	}
	return lib
}

func TestGuesses(t *testing.T) {
	const rotary = "x positionIds cos sin"
	for _, c := range []struct{ users, folder, name, tensors, attrs, want string }{
		{"", "", "eyelike2048", "input", "", "EyeLike"},
		{"", "", "f32-eye", "input", "", "EyeLike"},
		{"", "", "diagonal-4x4", "input", "", "EyeLike"},
		{"", "", "upper_diagonal", "input", "k", "EyeLike"},
		{"", "", "softmax-diagonal-mask", "input", "", "Softmax"},
		{"", "", "relu-diagonal-mask", "input", "", ""},
		{"", "", "logsoftmax", "input", "axis", "LogSoftmax"},
		{"", "", "matmul-2d", "a b", "", "MatMul"},
		{"", "", "mul-f32", "a b", "", "Mul"},
		{"", "", "hypot-f32", "a b", "", ""},
		{"", "", "eye", "input >mask", "", ""},
		{"", "", "rotary-embedding", rotary, "mrope_section", "MRotaryEmbedding"},
		{"", "", "decode", rotary, "", "RotaryEmbedding"},
		{"", "", "conv-add", "inputT weightT", "misspelt", "CausalConvWithState"},

		{"Swish", "", "large", "x", "", "Swish"},
		{"FastTanh", "", "tanh-large", "x", "", "FastTanh"},
		{"Swish", "", "tanh-large", "x", "", "Tanh"},

		{"", "conv", "prefill", "inputT weightT", "", "CausalConvWithState"},
		{"", "Conv", "prefill", "inputT weightT", "", "CausalConvWithState"},
		{"", "softmax", "eye", "input", "", "EyeLike"},
		{"", "Sub", "add-like", "a b", "", "Sub"},
		{"", "eyelike", "a", "input", "", "EyeLike"},
	} {
		given := &casefile.Case{Name: c.name, Attrs: formula.Scope{}}
		for name := range strings.FieldsSeq(c.tensors) {
			if output, is := strings.CutPrefix(name, ">"); is {
				given.Outputs = append(given.Outputs, casefile.Tensor{Name: output})
			} else {
				given.Inputs = append(given.Inputs, casefile.Tensor{Name: name})
			}
		}
		for name := range strings.FieldsSeq(c.attrs) {
			given.Attrs[name] = formula.Num(1)
		}
		got, _ := implied(crowded(defining(t, strings.Fields(c.users)...)), strings.Fields(c.folder), []casefile.Draft{{Case: given}})
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheBuiltinCasesNeedNotNameTheirOperator(t *testing.T) {
	s, drafts := New(builtins, ""), map[string][]casefile.Draft{}
	s.AddBuiltin()
	for _, call := range s.Calls {
		drafts[call.Case.Op] = append(drafts[call.Case.Op], casefile.Draft{Case: call.Case})
	}
	for _, name := range []string{"CausalConvWithState", "EyeLike", "GatherBlockQuantized", "MRotaryEmbedding", "MatMulBnb4"} {
		if o := guess(crowded(defining(t)).Operators, drafts[name]); o == nil || o.Name != name {
			t.Errorf("%s is taken as %v", name, o)
		}
	}
}

func TestDomains(t *testing.T) {
	for _, c := range []struct{ users, name, want string }{
		{"", "EyeLike", "found"},
		{"", "AI.ONNX::eyelike", "found"},
		{"", "com.microsoft.EyeLike", "found EyeLike is not in the domain com.microsoft; taking it as ai.onnx.EyeLike"},
		{"", "ai.onnx.CausalConvWithState", "found"},
		{"", "com.microsoft.CausalConvWithState", "found"},
		{"", "RotaryEmbedding", "found"},
		{"", "ai.onnx.RotaryEmbedding", `unknown operator "ai.onnx.RotaryEmbedding" (--kernels DIR can define more); com.microsoft.RotaryEmbedding is a different one`},
		{"ai.onnx.RotaryEmbedding", "ai.onnx.RotaryEmbedding", "found"},
		{"Swish", "any.domain.Swish", "found"},
		{"my.Swish", "your.Swish", "found Swish is not in the domain your; taking it as my.Swish"},
	} {
		o, warning, err := crowded(defining(t, strings.Fields(c.users)...)).Resolve(c.name)
		got := fmt.Sprint(err)
		if o != nil {
			got = strings.TrimSpace("found " + warning)
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if s := read(`{"op": "com.microsoft.EyeLike", "cases": [` + eye("a", small) + `]}`); len(s.Calls) != 1 || len(s.Problems) != 1 || !s.Problems[0].Warning {
		t.Errorf("%d cases: %v", len(s.Calls), s.Problems)
	}
}

func TestADefinitionHidesABuiltinOperator(t *testing.T) {
	lib := defining(t, "EyeLike")
	s := New(lib, "")
	s.AddBuiltin()
	if len(s.Problems) > 0 || len(s.Calls) == 0 || slices.ContainsFunc(s.Calls, func(c *op.Call) bool { return c.Case.Op == "EyeLike" }) {
		t.Errorf("the built-in cases are not just those of the others: %v", s.Problems)
	}
	s = New(lib, "")
	s.Add(File{Data: []byte(`{"op": "ai.onnx.EyeLike", "cases": [{"name": "a", "inputs": {"x": ` + small + `}}]}`)})
	if o := lib.Find("EyeLike"); len(s.Problems) > 0 || len(s.Calls) != 1 || o.IsBuiltin() || len(o.Variants) != 1 || o.Draw != nil {
		t.Errorf("%v; %d variants", s.Problems, len(o.Variants))
	}
}
