package manifest

import (
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/jsondoc"
)

const sample = `{
  "format": 1, "op": "my.domain.Scale",
  "define": {
    "inputs": {"x": {"dtypes": ["float32", "fp16"]}, "bias": {"optional": true, "min": 0, "max": 1}},
    "outputs": {"y": {"dtype": "float32", "shape": ["numel(shapes.x)", 1]}},
    "random": {"vars": {"n": {"min": 1, "max": 9}}, "inputs": {"x": {"dtype": "float32", "shape": ["n"]}}}
  },
  "variants": [
    {"name": "fast", "requires": ["true", "1 < 2"], "tunables": {"size": {"default": 64, "candidates": [32, 64]}},
     "accuracy": {"label": "rough", "boundScale": 4},
     "steps": [{"shader": "main.wgsl", "reads": ["x: vec4"], "writes": ["y"], "groups": ["size"]}]},
    {"name": "own",
     "steps": [{"shader": "./main.wgsl", "bindings": [{"binding": 0, "tensor": "y"}, {"group": 1, "binding": 0, "uniform": [{"u32": 3}]}], "groups": 1}]}
  ]
}`

func read(text string) (*Manifest, jsondoc.Problems) {
	doc := jsondoc.Parse("manifest.json", []byte(text))
	m := Read(doc, Folder{Dir: ".", Files: fstest.MapFS{"main.wgsl": {}}})
	return m, doc.Problems
}

func TestRead(t *testing.T) {
	m, problems := read(sample)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	fast, own := m.Variants[0], m.Variants[1].Steps[0].Dispatch
	x, y := fast.Steps[0].Dispatch.Uses[0], fast.Steps[0].Dispatch.Uses[1]
	for what, right := range map[string]bool{
		"the operator loses its domain": m.Op == "Scale",
		"types have their aliases":      m.Define.Inputs[0].DTypes[1] == tensor.Float16,
		"a shape may be a list":         m.Define.Outputs[0].Shape.Source == "[numel(shapes.x), 1]",
		"random ranges are kept":        m.Define.Random.Vars[0].Max == 9,
		"requires may be a list":        len(fast.Requires) == 2,
		"a view follows a colon":        x.Tensor == "x" && x.View == "vec4" && !x.Write,
		"the default view is scalar":    y.View == "scalar" && y.Write,
		"accuracy is kept":              fast.Accuracy.BoundScale == 4,
		"a shader's path is cleaned":    own.Shader == "main.wgsl",
		"a uniform has typed fields":    own.Bindings[1].Group == 1 && own.Bindings[1].Uniform[0].Type == tensor.Uint32,
	} {
		if !right {
			t.Error("not so: " + what)
		}
	}
}

func TestMistakesNameTheirFieldAndCause(t *testing.T) {
	for _, c := range []struct{ old, replacement, field, cause string }{
		{`"format": 1`, `"format": 2`, "format", "up to format 1"},
		{`"variants"`, `"varients"`, "varients", `did you mean "variants"`},
		{`"my.domain.Scale"`, `"2x"`, "op", "must start with a letter"},
		{`"fp16"`, `"float61"`, "define.inputs.x.dtypes[1]", "unknown type"},
		{`, "max": 1}`, `}`, "define.inputs.bias.max", "missing"},
		{`"outputs": {"y"`, `"outputs": {"x"`, "define.outputs.x", "an input has this name"},
		{`"max": 9`, `"max": 0`, "define.random.vars.n", `at least its "min"`},
		{`"inputs": {"x": {"dtype"`, `"inputs": {"z": {"dtype"`, "define.random.inputs.z", "no such input"},
		{`"own"`, `"fast"`, "name", "another variant"},
		{`"own"`, `"all"`, "variants[1].name", `not be "all"`},
		{`"1 < 2"`, `"1 <"`, "requires[1]", "ends too early"},
		{`"default": 64, `, ``, "tunables.size.default", "missing"},
		{`[32, 64]`, `[32.5]`, "tunables.size.candidates[0]", "whole number"},
		{`"requires"`, `"defaults": [{"when": "true", "szie": 32}], "requires"`, "defaults[0].szie", "needs a value for the other cases"},
		{`"requires"`, `"let": {"size": 32}, "requires"`, "let.size", "a tunable has this name"},
		{`"boundScale": 4`, `"boundScale": 0.5`, "accuracy.boundScale", "at least 1"},
		{`"rough"`, `" "`, "accuracy.label", "must say"},
		{`"requires"`, `"features": ["subgroup"], "requires"`, "features", `did you mean "subgroups"`},
		{`"requires"`, `"features": ["subgroups-f16", "f16"], "requires"`, "features", `"f16"; did you mean "shader-f16"`},
		{`"main.wgsl"`, `"mian.wgsl"`, "steps[0].shader", `did you mean "main.wgsl"`},
		{`"main.wgsl"`, `"../main.wgsl"`, "steps[0].shader", "outside the manifest's folder"},
		{`["size"]`, `[1, 1, 1, 1]`, "steps[0].groups", "one to three"},
		{`"groups": 1`, `"groups": 1, "writes": ["y"]`, "steps[0]", "needs either"},
		{`"groups": 1`, `"groups": 1, "bounds": ["y"]`, "steps[0].bounds", "can write bounds"},
		{`"group": 1, `, ``, "steps[0].bindings[1]", "given twice"},
		{`{"u32": 3}`, `{"u64": 3}`, "steps[0].bindings[1].uniform[0]", "a field is"},
		{`, "tensor": "y"`, ``, "steps[0].bindings[0]", `needs either a "tensor"`},
	} {
		_, problems := read(strings.Replace(sample, c.old, c.replacement, 1))
		if len(problems) == 0 || problems[0].Field != c.field || problems[0].Line == 0 || !strings.Contains(problems[0].Message, c.cause) {
			t.Errorf("%s as %s: got %v, want %s: %s", c.old, c.replacement, problems, c.field, c.cause)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{sample, "", "[]", `{"op": 1, "define": [], "variants": [null, {"steps": [3]}]}`, `{"op": "A", "variants": []}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, problems := read(text); problems.Err() == nil && (m.Op == "" || len(m.Variants) == 0 || len(m.Variants[0].Steps) == 0) {
			t.Errorf("accepted with nothing to run: %s", text)
		}
	})
}
