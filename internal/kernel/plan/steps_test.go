package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unsafe"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
)

// spares are scratch buffers like the output y, and one that is not.
const spares = `"scratch": {"a": {"dtype": "float16", "count": "n"}, "b": {"dtype": "float16", "count": "n"}, "grid": {"dtype": "uint32", "count": 4}},`

// spelled gives each command as its name and its tensors.
func spelled(commands []program.Command) string {
	var lines []string
	for _, c := range commands {
		line := c.Label() + ":"
		for tensor := range c.Tensors() {
			line += " " + tensor
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// countShaders tells shaders apart by where they lie, so one that was made twice counts twice.
func countShaders(commands []program.Command) int {
	made := map[*byte]bool{}
	for _, c := range commands {
		made[unsafe.StringData(c.Code)] = true
	}
	return len(made)
}

func TestNestedRepeatsGiveTheirCountersToExpressions(t *testing.T) {
	steps := build(t, request(t, `"steps": [{"repeat": "floor(log2(n))", "counter": "stage", "let": {"width": "2 * half", "half": "2 ** stage"}, "steps": [
		{"repeat": "stage + 1", "counter": "pass", "steps": [
			{"name": "merge", "when": "pass != 1", "shader": "main.wgsl", "groups": "width", "defines": {"WIDE": "stage > 1"},
			 "bindings": [{"group": 1, "binding": 0, "uniform": [{"u32": "[stage, pass]"}]}]}]}]}]`, ownBindings)).Steps
	var got []string
	for _, c := range steps {
		got = append(got, fmt.Sprint(c.Name, " ", c.Groups[0], c.Bindings[0].Words))
	}
	want := []string{"merge stage=0 pass=0 2 [0 0]", "merge stage=1 pass=0 4 [1 0]", "merge stage=2 pass=0 8 [2 0]", "merge stage=2 pass=2 8 [2 2]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATemplateIsMadeAgainOnlyForWhatItReads(t *testing.T) {
	const variant = `"steps": [{"repeat": 2, "counter": "outer", "steps": [{"repeat": 3, "counter": "inner",
		"let": {"view": "'u32' if inner else 'f32'"}, "steps": [
		{"shader": "main.wgsl", "reads": ["x:VIEW"], "writes": ["y"], "groups": "1 + inner * 70000", "defines": {"LATE": "DEFINE"}}]}]}]`
	for _, c := range []struct {
		shader, view, define string
		shaders              int
		last                 string
	}{
		{"groupIndexed // outer inner", "u32", "false", 1, "groupIndexed"},
		{"outer", "u32", "false", 2, "const outer = 1;"},
		{"f({{.inner}})", "u32", "false", 3, "f(2)"},
		{"{{if .outer}}f({{.inner}}){{end}}", "u32", "false", 6, "f(2)"},
		{"fn f() { @unroll for (var i = 0; i < inner; i++) { g(); } }", "u32", "false", 3, "const i"},
		{"#ifdef LATE\ninner\n#endif", "u32", "outer > 0", 4, "const inner = 2;"},
		{"x", "view", "false", 2, "x: array<u32>"},
		{"groupCount", "u32", "false", 3, "const groupCount = 140001;"},
		{"groupIndex", "u32", "false", 3, "id.y * 46667"},
	} {
		r := request(t, strings.NewReplacer("VIEW", c.view, "DEFINE", c.define).Replace(variant), c.shader)
		if c.shader != "groupIndex" {
			r.Device.Limits["maxComputeWorkgroupsPerDimension"] = 1 << 20
		}
		steps := build(t, r).Steps
		if countShaders(steps) != c.shaders || !strings.Contains(steps[5].Code, c.last) {
			t.Errorf("%s: %d shaders, want %d; the last should have %q:\n%s", c.shader, countShaders(steps), c.shaders, c.last, steps[5].Code)
		}
	}
}

func TestTheResultOfSwapsEndsInTheOutput(t *testing.T) {
	for turns, want := range []string{
		"y; ",
		"a; main.wgsl #0: a y",
		"y; main.wgsl #0: y a; main.wgsl #1: a y",
		"a; main.wgsl #0: a y; main.wgsl #1: y a; main.wgsl #2: a y",
	} {
		p := build(t, request(t, spares+fmt.Sprintf(`"start": {"y": "x"}, "steps": [{"repeat": %d, "steps": [
			{"shader": "main.wgsl", "reads": ["y:u32"], "writes": ["a:u32"], "groups": 1}, {"swap": ["y", "a"]}]}]`, turns), "a y"))
		if got := p.Start[0].Tensor + "; " + spelled(p.Steps); got != want {
			t.Errorf("%d turns: got %s, want %s", turns, got, want)
		}
	}
	rotated := build(t, request(t, spares+`"steps": [{"copy": "x", "to": "b"}, {"swap": ["a", "b"]}, {"clear": "b"}, {"swap": ["y", "a"]}]`, "")).Steps
	if rotated[0].Copy.To.Tensor != "y" || rotated[1].Clear.Tensor != "b" {
		t.Errorf("got %s", spelled(rotated))
	}
}

func TestCopiesClearsAndIndirectDispatches(t *testing.T) {
	r := request(t, spares+`"steps": [
		{"copy": {"tensor": "x", "offset": 8}, "to": {"tensor": "y", "offset": 4}},
		{"copy": "bias", "to": "y"}, {"clear": "y", "size": 0},
		{"clear": {"tensor": "grid", "offset": 4}, "size": 8},
		{"shader": "main.wgsl", "writes": ["y:u32"], "indirect": {"tensor": "grid", "offset": 4}, "immediates": [{"u32": "n"}, {"i32": -1}]}]`,
		"var<immediate> sizes: vec2i;\n@compute @workgroup_size(1) fn main() { y[0] = u32(sizes.x); }")
	if _, err := plan.Build(r); !plan.IsUnfit(err) || !strings.Contains(err.Error(), "maxImmediateSize") {
		t.Errorf("without immediates: %v", err)
	}
	r.Device.Limits["maxImmediateSize"] = 64
	steps := build(t, r).Steps
	if len(steps) != 3 {
		t.Fatal(spelled(steps))
	}
	got := fmt.Sprint(*steps[0].Copy, *steps[1].Clear, *steps[2].Indirect, steps[2].Immediates)
	if want := "{{x 8} {y 4} 12} {{grid 4} 8} {grid 4} [10 4294967295]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMistakesInHostPrograms(t *testing.T) {
	const indirect = `{"shader": "main.wgsl", "writes": ["grid"], "indirect": `
	for _, c := range []struct{ steps, shader, want string }{
		{`{"copy": "x", "to": "grid"}`, "", "to: the copy has 20 bytes, and grid has room for 16"},
		{`{"copy": "x", "to": "y", "size": 6}`, "", "size: 6 must be a multiple of 4 bytes"},
		{`{"clear": "y", "size": 24}`, "", "up to the 20 that are left of y"},
		{`{"clear": {"tensor": "y", "offset": 24}}`, "", "clear.offset: 24 must be"},
		{`{"swap": ["y", "grid"]}`, "", "one type and as many elements"},
		{indirect + `{"tensor": "grid", "offset": 8}}`, "", "take 12 bytes, and grid has 8 left"},
		{indirect + `"grid"}`, "grid", "a buffer that it binds for writing"},
		{indirect + `"a"}`, "groupIndex", "use workgroup_id and num_workgroups"},
		{indirect + `"bias"}`, "", "the case has no bias"},
		{`{"repeat": -1, "steps": []}`, "", "repeat: -1 is negative"},
		{`{"repeat": 2, "counter": "n", "steps": []}`, "", `has a value called "n"`},
		{`{"repeat": 3, "counter": "i", "steps": [{"clear": "y", "size": "4 / (i - 1) ** 2"}]}`, "", "division by zero (in turn i=1)"},
		{`{"repeat": 1, "counter": "i", "steps": []}, {"clear": "y", "size": "i"}`, "", `unknown name "i"`},
		{`{"repeat": 1e18, "steps": []}`, "", "limit of 65536 steps and turns"},
		{`{"repeat": 99, "steps": [{"repeat": 99, "steps": [{"clear": "y"}]}]}`, "", "limit of 4096 dispatches"},
		{`{"repeat": 999, "steps": [{"shader": "main.wgsl", "writes": ["y"], "groups": 1}]}`, "//" + strings.Repeat("x", 1<<17), "limit of 64 MiB"},
	} {
		_, err := plan.Build(request(t, spares+`"steps": [`+c.steps+`]`, c.shader))
		if err == nil || plan.IsUnfit(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.steps, err, c.want)
		}
	}
}

func TestAFusedOperatorRenamesTheTensorsOfEveryCommand(t *testing.T) {
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{
		"part/manifest.json": {Data: []byte(`{"op": "Part",
			"define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "dtypes.x", "shape": "shapes.x"}}},
			"variants": [{"name": "plain", "scratch": {"grid": {"dtype": "uint32", "count": 3}},
				"prepare": [{"copy": "x", "to": "grid"}],
				"steps": [{"clear": "y"}, {"name": "run", "shader": "a.wgsl", "writes": ["y"], "indirect": "grid"}]}]}`)},
		"part/a.wgsl": {Data: []byte("y")},
		"twice/manifest.json": {Data: []byte(`{"op": "Twice", "define": {"outputs": ["last"], "graph": [
			{"op": "Part", "inputs": ["first"], "outputs": ["middle"]}, {"op": "Part", "inputs": ["middle"], "outputs": ["last"]}]},
			"variants": [{"name": "mine", "steps": [{"clear": "last"}]}]}`)},
	}})
	s := suite.New(lib, "Twice")
	s.Add(suite.File{Data: []byte(`{"cases": [{"name": "a", "inputs": {"first": {"dtype": "uint32", "shape": [3]}}}]}`)})
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	unfused, _ := lib.Find("Twice").Variant("unfused")
	p := build(t, plan.Request{Call: s.Calls[0], Variant: unfused, Device: device.Baseline()})
	// The second part's prepare step reads what the first writes, so it joins the timed steps.
	got := spelled(p.Prepare) + " | " + spelled(p.Steps)
	want := "copy to grid: first grid_1 | clear y: middle; run: middle grid_1; copy to grid: middle grid_2; clear y: last; run: last grid_2"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
